package app

import (
	"context"

	"github.com/spf13/pflag"

	"semantic-browser/internal/crawl"
	"semantic-browser/internal/crawl/seal"
	"semantic-browser/internal/store"
)

// CrawlSettings holds the settings that only crawls read.
type CrawlSettings struct{ SecretKey string }

func (s *CrawlSettings) bind(flags *pflag.FlagSet) {
	flags.StringVar(&s.SecretKey, "secret-key", "", "`key` that encrypts the credentials and webhook secrets of crawls (default one that is made and stored)")
}

// config returns what the crawls of all tenants have in common. Root is the deployment's own store.
func (s CrawlSettings) config(_ context.Context, root *store.Store) (crawl.Config, error) {
	return crawl.Config{Box: seal.New(s.SecretKey, root)}, nil
}
