package fetch

import (
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
)

func FuzzRefreshTarget(f *testing.F) {
	f.Add("0;url=/a", "")
	f.Add("", `<base href=//b.test><meta http-equiv=refresh content="1, 'c'">`)
	f.Fuzz(func(t *testing.T, header, markup string) {
		if target := refreshTarget(&url.URL{Scheme: "http", Host: "a.test"}, header, markup); target != nil {
			assert.Contains(t, []string{"http", "https"}, target.Scheme)
		}
	})
}
