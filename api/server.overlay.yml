overlay: 1.0.0
info:
  title: The server's bodies are the service's own types, so it needs no models of them
  version: 1.0.0
actions:
  - { target: "$.paths.*.*.requestBody", remove: true }
  - { target: "$.paths.*.*.responses.*.content", remove: true }
  - { target: "$.components.responses.*.content", remove: true }
