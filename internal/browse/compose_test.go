package browse_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"semantic-browser/internal/page"
)

var marker = regexp.MustCompile(`(un)?seen[\w-]+`)

func numbered(count int) []string {
	words := make([]string, count)
	for i := range words {
		words[i] = fmt.Sprintf("seen%02d", i+1)
	}
	return words
}

func TestCapture_LeavesOutWhatNoReaderSees(t *testing.T) {
	got := capture(t, page.Visit{URL: serve(t, routes{"/": fixture(t, "hidden.html")})})
	assert.Equal(t, numbered(20), marker.FindAllString(got.Text, -1))
	assert.Empty(t, strings.TrimSpace(got.notes))
}
