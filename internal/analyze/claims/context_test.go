package claims

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWhatEachStatementSearchesIsBounded(t *testing.T) {
	long := strings.Repeat("Acme ", 100_000)
	f := newFinder(Input{Title: long, Site: long})
	assert.Less(t, len(f.Title)+len(f.Site), 4096)
}
