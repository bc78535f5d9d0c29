package document

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
)

func FuzzLayout(f *testing.F) {
	f.Add(`<page><block><line xMin="1" xMax="9" yMin="0" yMax="2"><word>a-</word></line><line><word>b</word></line></block></page>`)
	f.Fuzz(func(t *testing.T, output string) {
		layout := parseLayout(strings.NewReader(output))
		body := reflow(layout.pages)
		assert.True(t, utf8.ValidString(body))
		assert.Equal(t, len(layout.pages), strings.Count(body, "<section "))
	})
}
