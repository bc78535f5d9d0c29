//go:build integration

package fleet_test

import (
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/front/console/consoletest"
)

func TestTheConsoleWorksWhileReplicasTakeTurns(t *testing.T) {
	require.NotEmpty(t, os.Getenv("SB_TEST_TYPESENSE_URL"), "run this with make test-integration")
	gateway := consoletest.Serve(t)
	states, browserTab := consoletest.StatesOn(t, gateway), consoletest.NewTab(t)
	for i, state := range states {
		if strings.HasPrefix(state.URL, gateway+"/") {
			t.Run(state.Name, func(t *testing.T) {
				tab := browserTab.For(t)
				tab.Do(chromedp.EmulateViewport([]int64{1280, 375}[i%2], 900))
				tab.Open(state.URL)
				tab.Await(state.Ready)
			})
		}
	}
}
