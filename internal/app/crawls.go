package app

import (
	"context"

	"github.com/spf13/pflag"

	"semantic-browser/internal/crawl"
	"semantic-browser/internal/store"
)

// CrawlSettings holds the settings that only crawls read.
type CrawlSettings struct{}

func (*CrawlSettings) bind(*pflag.FlagSet) {}

// config returns what the crawls of all tenants have in common. Root is the deployment's own store.
func (CrawlSettings) config(context.Context, *store.Store) (crawl.Config, error) {
	return crawl.Config{}, nil
}
