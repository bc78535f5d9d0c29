// Package apptest runs the whole server inside a test.
package apptest

import (
	"context"
	"sync"
	"testing"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"semantic-browser/internal/app"
)

// Server is a running server.
type Server struct {
	*app.App
	URL      string
	Settings app.Settings
	// Logs holds every line that it has logged.
	Logs *observer.ObservedLogs
	// Stop shuts it down before the test ends.
	Stop func()
}

// Start serves an empty store on a free port until the test ends. The server
// reaches 127.0.0.1 and nothing else. Each function may change the settings first.
func Start(t testing.TB, changes ...func(*app.Settings)) *Server {
	t.Helper()
	var settings app.Settings
	settings.Bind(pflag.NewFlagSet("", pflag.ContinueOnError))
	settings.Listen, settings.DataDir = "127.0.0.1:0", t.TempDir()
	settings.AllowHosts, settings.AllowOnly = []string{"127.0.0.1"}, true
	for _, change := range changes {
		change(&settings)
	}

	ctx, cancel := context.WithCancel(context.Background())
	t.Cleanup(cancel)
	listener, err := app.Listen(ctx, settings)
	require.NoError(t, err)
	core, logs := observer.New(zap.InfoLevel)
	program, err := app.Open(ctx, settings, zap.New(core))
	require.NoError(t, err)

	served := make(chan error, 1)
	go func() { served <- program.Serve(ctx, listener) }()
	server := &Server{App: program, URL: "http://" + listener.Addr().String(), Settings: settings, Logs: logs}
	server.Stop = sync.OnceFunc(func() {
		cancel()
		require.NoError(t, <-served)
		require.NoError(t, program.Close())
		for _, line := range logs.FilterLevelExact(zap.ErrorLevel).All() {
			t.Log(line.Message, line.ContextMap())
		}
	})
	t.Cleanup(server.Stop)
	return server
}
