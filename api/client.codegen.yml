package: client
output: client/client.gen.go
generate: { client: true, models: true }
compatibility: { always-prefix-enum-values: true }
output-options:
  name-normalizer: ToCamelCaseWithInitialisms
  generate-types-for-anonymous-schemas: true
