//go:build integration

// Package accessibility_test holds every state of the console to axe-core's rules.
package accessibility_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/front/console/consoletest"
)

const axeVersion = "4.14.1"

// findings runs every rule that axe has on by default, and lists each element that breaks one.
const findings = `axe.run({preload: false, resultTypes: ["violations"]}).then(({violations}) =>
	violations.flatMap(({id, impact, nodes}) => nodes.map((node) => [impact, id, node.html, node.failureSummary].join(" | "))))`

func TestConsole(t *testing.T) {
	axe := installAxe(t)
	states, _ := consoletest.States(t)
	browserTab := consoletest.NewTab(t)
	for _, state := range states {
		t.Run(state.Name, func(t *testing.T) {
			tab := browserTab.For(t)
			tab.Open(state.URL)
			tab.Await(state.Ready)
			consoletest.Eval[bool](tab, axe+";true")
			for _, look := range []struct {
				theme string
				width int64
			}{{"light", 1280}, {"dark", 1280}, {"light", 320}} {
				tab.Do(chromedp.EmulateViewport(look.width, 900))
				consoletest.Eval[string](tab, "document.documentElement.dataset.theme = '"+look.theme+"'")
				assert.Empty(t, consoletest.Eval[[]string](tab, findings), "%+v", look)
				assert.LessOrEqual(t, consoletest.Eval[int64](tab, "document.documentElement.scrollWidth"), look.width, "the page scrolls sideways")
			}
		})
	}
}

// installAxe returns axe-core's source, which it fetches from npm once.
func installAxe(t *testing.T) string {
	home, err := os.UserHomeDir()
	require.NoError(t, err)
	folder := filepath.Join(home, ".cache", "semantic-browser", "axe-core-"+axeVersion)
	script := filepath.Join(folder, "node_modules", "axe-core", "axe.min.js")
	if _, err := os.Stat(script); err != nil {
		install := exec.CommandContext(t.Context(), "npm", "install", "--no-audit", "--no-fund", "--ignore-scripts", "--prefix", folder, "axe-core@"+axeVersion)
		output, err := install.CombinedOutput()
		require.NoError(t, err, "this test needs npm: %s", output)
	}
	source, err := os.ReadFile(script)
	require.NoError(t, err)
	return string(source)
}
