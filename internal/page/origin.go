package page

import (
	"crypto/sha256"
	"encoding/hex"
	"time"
)

// Origin says where a snapshot's text came from.
type Origin struct {
	URL       string    `json:"url"`
	FetchedAt time.Time `json:"fetchedAt"`
	FetchedBy Fetcher   `json:"fetchedBy,omitempty"`
	// Status is the site's, since an error page can be quoted too.
	Status int `json:"status,omitempty"`
	// SHA256 is TextHash of the snapshot's text.
	SHA256 string `json:"sha256"`
	// Credentials is as in a Response.
	Credentials *bool `json:"credentials,omitempty"`
	// Actions are as in a Snapshot. Text that they typed may be among the page's.
	Actions []Action `json:"actions,omitempty"`
}

// Origin returns that of the snapshot's text.
func (s *Snapshot) Origin() Origin {
	return Origin{s.URL(), s.Page.FetchedAt, s.Page.FetchedBy, s.Page.Status, TextHash(s.Rendered.Text), s.Page.Credentials, s.Actions}
}

// TextHash is the SHA-256 of a text in UTF-8, in hexadecimal.
func TextHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}
