package e2e_test

import (
	"bufio"
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/client"
)

var binaryDir string

func TestMain(m *testing.M) {
	var err error
	if binaryDir, err = os.MkdirTemp("", "e2e"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(binaryDir)
	m.Run()
}

var buildBinary = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("go", "build", "-ldflags=-s -w", "-o", binaryDir, "../../cmd/server").CombinedOutput()
})

// program prepares a run of the real binary, from a folder that is not the project's.
func program(t *testing.T, dataDir string, args ...string) *exec.Cmd {
	t.Helper()
	output, err := buildBinary()
	require.NoError(t, err, string(output))
	command := exec.Command(filepath.Join(binaryDir, "server"), args...)
	command.Dir = dataDir
	command.Env = append(os.Environ(), "SB_DATA_DIR="+dataDir, "SB_LISTEN=127.0.0.1:0", "SB_ALLOW_ONLY=true")
	return command
}

// serveBinary starts the real binary, and returns the curl line that it prints too.
func serveBinary(t *testing.T, dataDir string) (server *exec.Cmd, api *caller, curl string) {
	t.Helper()
	server = program(t, dataDir, "--allow-hosts", "127.0.0.1")
	stdout, err := server.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, server.Start())
	t.Cleanup(func() {
		_ = server.Process.Signal(syscall.SIGTERM) // the test may have ended it
		_ = server.Wait()
	})
	for lines := bufio.NewScanner(stdout); curl == "" && lines.Scan(); {
		if strings.Contains(lines.Text(), "curl") {
			curl = lines.Text()
		}
	}
	require.NotEmpty(t, curl, "the server ended before it served")
	return server, connect(t, regexp.MustCompile(`http://[\d.:]+`).FindString(curl)), curl
}

func TestStoredPagesSurvive(t *testing.T) {
	t.Parallel()
	dataDir, site := t.TempDir(), newSite(t)
	site.putRaw("/article", scriptedArticle)
	server, api, curl := serveBinary(t, dataDir)
	printed, err := exec.Command("sh", "-c", curl).Output()
	require.NoError(t, err)
	assert.Contains(t, string(printed), "20 August 1977")

	browsed := ok[client.BrowseReply](api, "POST /v1/browse", object{"url": site.putRaw("/", scriptedPage), "index": object{}})
	everything := func() (bodies []string) {
		api.awaitVectors()
		routes := []string{"/v1/pages", "/v1/segments?q=highest+tides", "/v1/entities", "/v1/tables"}
		for _, format := range []string{"snapshot.html", "snapshot.text", "analysis.json", "summary.md", "tables.csv"} {
			routes = append(routes, "/v1/export?pageId="+*browsed.Snapshot.PageID+"&format="+format)
		}
		for _, route := range routes {
			got := api.send("GET "+route, nil)
			require.Equal(t, http.StatusOK, got.status, got.body)
			bodies = append(bodies, got.body)
		}
		return bodies
	}
	before := everything()
	require.Contains(t, before[1], "Bay of Fundy")

	for name, meanwhile := range map[string]func(){
		"kill -9":       func() {},
		"index deleted": func() { require.NoError(t, os.RemoveAll(filepath.Join(dataDir, "index"))) },
		"reindex": func() {
			output, err := program(t, dataDir, "reindex").Output()
			require.NoError(t, err)
			assert.Equal(t, "Rebuilt the index from 1 page.\n", string(output))
		},
	} {
		require.NoError(t, server.Process.Kill())
		require.Error(t, server.Wait())
		meanwhile()
		server, api, _ = serveBinary(t, dataDir)
		assert.Equal(t, before, everything(), name)
	}
}

func TestShutdownFinishesRequests(t *testing.T) {
	t.Parallel()
	server, api, _ := serveBinary(t, t.TempDir())
	_, finish := holdRequest(t, api)
	require.NoError(t, server.Process.Signal(syscall.SIGTERM))
	require.Eventually(t, func() bool {
		response, err := http.Get(api.url + "/v1/health")
		if err == nil {
			response.Body.Close()
		}
		return err != nil
	}, time.Minute, 10*time.Millisecond)
	assert.Contains(t, finish().body, "At last.")
	require.NoError(t, server.Wait())
}

func TestReadCommand(t *testing.T) {
	t.Parallel()
	dataDir, site := t.TempDir(), newSite(t)
	serveBinary(t, dataDir) // the command must work beside a server
	site.putRaw("/article", scriptedArticle)
	require.NoError(t, os.WriteFile(filepath.Join(dataDir, "NOTES.HTML"), []byte("<meta charset=latin1><h1>Gr\xf6\xdfe</h1>\r\n"), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(dataDir, "more.json"), []byte(`[{"type": "click", "target": {"role": "button", "name": "Load more"}}]`), 0o600))
	run := func(stdin string, args ...string) (string, int) {
		command := program(t, dataDir, args...)
		command.Stdin = strings.NewReader(stdin)
		output, _ := command.CombinedOutput() // the exit code is checked
		return string(output), command.ProcessState.ExitCode()
	}
	for _, c := range []struct {
		args   []string
		prints string
		code   int
	}{
		{[]string{"read", site.putRaw("/", scriptedPage)}, "# Tides", 0},
		{[]string{"read", site.putRaw("/boats", timetable), "--actions", "more.json"}, "The last boat", 0},
		{[]string{"read", site.url, "--actions", "NOTES.HTML"}, "no JSON list", 2},
		{[]string{"read", "NOTES.HTML"}, "# Größe", 0},
		{[]string{"read", "-"}, "From *a pipe*.", 0},
		{[]string{"read", os.DevNull}, "no_content", 0},
		{[]string{"read", "absent.html"}, "absent.html", 1},
		{[]string{"read"}, "--help", 2},
		{[]string{"read", "-", "--mode", "all"}, "quick, standard or deep", 2},
		{[]string{"read", site.url + "/missing", "--render", "never"}, "answered 404", 3},
		{[]string{"reindex"}, "another process", 1},
		{[]string{"tenants"}, "erase", 0},
		{[]string{"tenants", "delete", "sales"}, `unknown command "delete"`, 2},
		{[]string{"receipt", "check", "quote.jws"}, `unknown command "check"`, 2},
		{[]string{"version"}, "semantic-browser dev", 0},
	} {
		output, code := run("<p>From <em>a pipe</em>.</p>", c.args...)
		assert.Contains(t, output, c.prints, c.args)
		assert.Equal(t, c.code, code, c.args)
	}

	output, _ := run("<p>Canada has 10 provinces.</p>", "read", "-", "--json", "--mode", "deep")
	var reply client.BrowseReply
	require.NoError(t, json.Unmarshal([]byte(output), &reply), output)
	assert.NotNil(t, reply.Analysis.Semantics.Claims)
}
