//go:build integration

// Package clients_test drives the built binary with other people's clients.
// It needs Node.js, Python, curl and jq, and installs the rest by itself.
package clients_test

import (
	"cmp"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"semantic-browser/bench/harness"
)

const (
	apiKey = "a-key-for-the-client-tests"
	quote  = "The ferry to Mull sails at 9:30"
)

// article is longer than the parts that the Python example reads.
var article = `<!doctype html><html lang="en"><title>Oban ferries</title><main><h1>Oban ferries</h1>
	<p>` + quote + `, and carries 120 cars.</p>
	<table><tr><th>Port<th>Minutes<tr><td>Mull<td>50<tr><td>Coll<td>160</table>` +
	strings.Repeat("<p>Passengers wait in the hall by the quay until the crew calls them aboard, deck by deck.</p>", 60) + "</main>"

var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "sb-clients")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "semantic-browser")
	if output, err := exec.Command("go", "build", "-o", binary, "semantic-browser/cmd/server").CombinedOutput(); err != nil {
		log.Panicf("building the server: %v\n%s", err, output)
	}
	m.Run()
}

// startSite serves the article, and returns its URL and the settings under which nothing else can be reached.
func startSite(t *testing.T) (url string, settings []string) {
	routes := http.NewServeMux()
	routes.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, article) })
	routes.HandleFunc("/members", serveMembers)
	site := httptest.NewServer(routes)
	t.Cleanup(site.Close)
	return site.URL + "/", []string{"SB_ALLOW_ONLY=true", "SB_ALLOW_HOSTS=" + site.Listener.Addr().String()}
}

// serveMembers shows its text only to one who has signed in.
func serveMembers(w http.ResponseWriter, r *http.Request) {
	if r.PostFormValue("user") == "ann" && r.PostFormValue("password") == "seven sisters" {
		http.SetCookie(w, &http.Cookie{Name: "member", Value: "ann", HttpOnly: true})
		http.Redirect(w, r, "/members", http.StatusSeeOther)
	} else if _, err := r.Cookie("member"); err == nil {
		_, _ = io.WriteString(w, `<!doctype html><title>Members</title><main><h1>Members</h1><p>Members sail to Coll for half the fare in winter.`)
	} else {
		_, _ = io.WriteString(w, `<!doctype html><title>Sign in</title><form method=post><label>User <input name=user></label>
			<label>Password <input name=password type=password></label><button>Sign in</button></form>`)
	}
}

func startOpenServer(t *testing.T, settings []string) (url string) {
	server, err := harness.StartServer(binary, settings...)
	require.NoError(t, err)
	t.Cleanup(func() {
		lines, _ := os.ReadFile(filepath.Join(server.Dir, "server.log")) // only to explain a failure
		for line := range strings.Lines(string(lines)) {
			if t.Failed() && strings.Contains(line, `"level":"error"`) {
				t.Log(line)
			}
		}
		require.NoError(t, server.Close())
	})
	return server.URL
}

// startServer demands a key, and returns the variables by which a client gets in.
func startServer(t *testing.T, settings []string) (url string, env []string) {
	url = startOpenServer(t, append(settings, "SB_API_KEYS="+apiKey))
	return url, []string{"SB_URL=" + url, "SB_API_KEY=" + apiKey}
}

// run requires a command to succeed, and returns all that it printed.
func run(t *testing.T, dir string, env []string, name string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), name, args...)
	command.Dir, command.Env = dir, append(os.Environ(), env...)
	output, err := command.CombinedOutput()
	require.NoError(t, err, "%s\n%s", command, output)
	return string(output)
}

// install fills a folder of the cache once, and returns it.
func install(t *testing.T, name string, fill func(dir string)) string {
	home, err := os.UserHomeDir()
	require.NoError(t, err)
	dir := filepath.Join(cmp.Or(os.Getenv("CACHE"), filepath.Join(home, ".cache", "semantic-browser")), name)
	done := filepath.Join(dir, ".installed")
	if _, err := os.Stat(done); err != nil {
		require.NoError(t, os.MkdirAll(dir, 0o755))
		fill(dir)
		require.NoError(t, os.WriteFile(done, nil, 0o644))
	}
	return dir
}

func npmPackage(t *testing.T, name, version string) string {
	return install(t, strings.NewReplacer("@", "", "/", "-").Replace(name)+"-"+version, func(dir string) {
		run(t, dir, nil, "npm", "install", "--prefix", dir, "--no-audit", "--no-fund", "--ignore-scripts", name+"@"+version)
	})
}

func pythonPackage(t *testing.T, name, version string) string {
	return install(t, name+"-"+version, func(dir string) {
		run(t, dir, nil, "python3", "-m", "venv", dir)
		run(t, dir, nil, filepath.Join(dir, "bin", "pip"), "install", "--quiet", name+"=="+version)
	})
}
