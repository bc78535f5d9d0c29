// Package receipt signs what a quote check found, as a compact JWS that anyone can verify.
package receipt

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/go-jose/go-jose/v4"

	"semantic-browser/internal/page"
	"semantic-browser/internal/read/cite"
)

// mediaType keeps a receipt from passing for another kind of token.
const mediaType = "receipt+json"

// Receipt is the payload: the first occurrence of a verified quote.
type Receipt struct {
	// IssuedAt is in seconds since the Unix epoch.
	IssuedAt int64      `json:"iat"`
	Quote    string     `json:"quote"`
	Match    cite.Match `json:"match"`
	// Text is the page's own words, and the fields up to OCR are as in a cite.Occurrence.
	Text       string         `json:"text"`
	Span       page.Span      `json:"span"`
	Skipped    []cite.Excerpt `json:"skipped,omitempty"`
	Struck     []cite.Excerpt `json:"struck,omitempty"`
	Page       int            `json:"page,omitempty"`
	OCR        bool           `json:"ocr,omitempty"`
	SnapshotID string         `json:"snapshotId"`
	Source     page.Origin    `json:"source"`
}

// Verify returns the payload of a receipt that one of the keys signed.
func Verify(compact string, keys jose.JSONWebKeySet) (r Receipt, _ error) {
	signed, err := jose.ParseSignedCompact(compact, []jose.SignatureAlgorithm{jose.ES256, jose.EdDSA})
	if err != nil {
		return r, fmt.Errorf("this is no receipt, or it was altered: %w", err)
	}
	header := signed.Signatures[0].Protected
	if len(keys.Key(header.KeyID)) == 0 {
		return r, fmt.Errorf("the receipt names the key %.60q, which is not among the keys; get those of the server that signed it", header.KeyID)
	}
	payload, err := signed.Verify(keys)
	if err != nil {
		return r, errors.New("the signature is wrong, so the receipt was altered")
	}
	if header.ExtraHeaders[jose.HeaderType] != mediaType {
		return r, errors.New("the key signed this, but it is no receipt")
	}
	return r, json.Unmarshal(payload, &r)
}

// CheckText fails unless a text is the snapshot's, and has the receipt's words at its span.
// It forgives what saving a file adds: a byte order mark, CRLF, and a last line break.
func (r Receipt) CheckText(text string) error {
	cleaned := strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n")
	for _, form := range []string{text, cleaned, strings.TrimSuffix(cleaned, "\n")} {
		if page.TextHash(form) != r.Source.SHA256 {
			continue
		}
		if runes := []rune(form); r.Span.Len() < 0 || !(page.Span{0, len(runes)}).Contains(r.Span) || r.Span.In(runes) != r.Text {
			return errors.New("the text is the snapshot's, but has other words at the receipt's span")
		}
		return nil
	}
	return errors.New("the text is not that of the receipt's snapshot: its SHA-256 differs")
}
