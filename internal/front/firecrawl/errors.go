package firecrawl

import (
	"encoding/json"
	"net/http"

	"semantic-browser/internal/page"
)

// WriteError writes an error in Firecrawl's shape, given the status that our own API has for it.
func WriteError(w http.ResponseWriter, status int, err error) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(map[string]any{"success": false, "error": page.Public(err).Message}) // a caller that has gone cannot be told
}
