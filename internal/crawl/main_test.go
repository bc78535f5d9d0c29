package crawl_test

import (
	"log"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest"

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

// newConfig wires a manager, and a service that shares its limits, as the program does.
func newConfig(t *testing.T, pages *store.Store, userAgent string) crawl.Config {
	index, err := embedded.Open(t.TempDir())
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, index.Close()) })
	cpu := limit.NewCPU(nil)
	config := crawl.Config{
		Loader:   browse.NewLoader(browse.Config{Browser: pool, Transport: guard.Transport(), UserAgent: userAgent, CPU: cpu}),
		Analyzer: analyze.New(cpu), Memory: limit.NewMemory(1 << 30),
		Guard: guard, Store: pages, Logger: zaptest.NewLogger(t, zaptest.Level(zap.WarnLevel)),
	}
	config.Service = service.New(service.Config{
		Loader: config.Loader, Analyzer: config.Analyzer, CPU: cpu, Memory: config.Memory,
		Store: pages, Index: index, Logger: zap.NewNop(),
	})
	return config
}
