package: route
output: internal/front/httpapi/route/route.gen.go
generate: { chi-server: true, models: true }
compatibility: { always-prefix-enum-values: true }
output-options:
  name-normalizer: ToCamelCaseWithInitialisms
  overlay: { path: api/server.overlay.yml }
