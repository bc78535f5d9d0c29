package crawl_test

import (
	"log"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"

	"semantic-browser/internal/analyze"
	"semantic-browser/internal/browse"
	"semantic-browser/internal/browse/chromium"
	"semantic-browser/internal/browse/egress"
	"semantic-browser/internal/crawl"
	"semantic-browser/internal/index/embedded"
	"semantic-browser/internal/limit"
	"semantic-browser/internal/service"
	"semantic-browser/internal/store"
)

// All the tests share one browser, which reaches only loopback.
var (
	guard *egress.Guard
	pool  *chromium.Pool
)

func TestMain(m *testing.M) {
	policy, err := egress.ParsePolicy([]string{"127.0.0.1"}, true)
	if err != nil {
		log.Fatal(err)
	}
	guard = egress.New(egress.Config{Policy: policy})
	if pool, err = chromium.New(chromium.Config{Guard: guard}); err != nil {
		log.Fatal(err)
	}
	defer pool.Close()
	m.Run()
}

func newService(t *testing.T, pages *store.Store) crawl.Service {
	index, err := embedded.Open(t.TempDir())
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, index.Close()) })
	cpu := limit.NewCPU(nil)
	return service.New(service.Config{
		Loader: browse.NewLoader(browse.Config{Browser: pool, CPU: cpu}), Analyzer: analyze.New(cpu), CPU: cpu, Memory: limit.NewMemory(1 << 30),
		Store: pages, Index: index, Logger: zap.NewNop(),
	}).Bulk()
}
