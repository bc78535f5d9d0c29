// Package api holds the HTTP contract. `make generate` writes the server's
// routes and the Go client from it.
package api

import _ "embed"

// Spec is the OpenAPI document.
//
//go:embed openapi.yml
var Spec []byte
