package page

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

// digestBytes keeps ids short; at 128 bits none will collide.
const digestBytes = 16

// Digest returns 32 hex digits that depend on each part and on where it ends.
func Digest(parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(hash.Sum(nil)[:digestBytes])
}

// IDOf returns the id of the page at an address. Every spelling of the address
// gives the same id, so a revisit replaces the page.
func IDOf(address string) string { return Digest(NormalizeURL(address)) }
