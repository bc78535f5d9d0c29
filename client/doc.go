// Package client is a Go client of Semantic Browser, generated from its OpenAPI document.
package client
