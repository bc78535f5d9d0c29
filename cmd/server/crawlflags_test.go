package main

import (
	"path/filepath"
	"testing"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/crawl"
	"semantic-browser/internal/page"
)

func TestCookiesMayEndAsABrowserCopiesThem(t *testing.T) {
	reach, request := reachFlags{flags: &pflag.FlagSet{}, cookies: []string{"a=1; b=x=y; "}}, crawl.Request{}
	require.NoError(t, reach.apply(&request))
	assert.Equal(t, []page.Cookie{{Name: "a", Value: "1"}, {Name: "b", Value: "x=y"}}, request.Cookies)
}

func TestAFileThatCannotBeReadHasItsCauseNamedAndNotItsName(t *testing.T) {
	_, err := valuesOf("--webhook-secret", "@"+filepath.Join(t.TempDir(), "hush"))
	require.ErrorContains(t, err, "no such file")
	assert.NotContains(t, err.Error(), "hush")
}

func TestACollectionIsNotIgnored(t *testing.T) {
	assert.ErrorContains(t, (&crawler{collection: "guide", noIndex: true}).complete(nil), "not both")
}
