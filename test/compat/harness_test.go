// Package compat_test holds the program to its two promises: what a release
// stored opens whole, and what was written against it keeps working.
//
// Each folder in testdata/releases was recorded from that release's own binary
// by `make record-release`. If a test fails, mend the code, never the recording.
package compat_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"semantic-browser/internal/crawl"
	"semantic-browser/internal/page"
)

const (
	// siteAddress is in the recorded data. Its port lies below those that systems hand out.
	siteAddress = "127.0.0.1:18457"
	siteURL     = "http://" + siteAddress

	// hangTimeout ends a test whose server never does what it should.
	hangTimeout  = 2 * time.Minute
	pollInterval = 100 * time.Millisecond
)

// recording is what a release said of the data folder that it wrote.
type recording struct {
	Exchanges []exchange
	// Finished holds the requests of the crawls that ended, and Running the id of one that the release was killed in.
	Finished []crawl.Request
	Running  string
}

// exchange is a request, and the values that its reply must hold, by their paths.
type exchange struct {
	Route  string
	Body   any `json:",omitempty"`
	Values map[string]any
}

// serveSite serves testdata/site. Unlike http.FileServer, it answers at both /a/ and /a/index.html.
// Each request first goes to before.
func serveSite(t *testing.T, before func(*http.Request)) {
	listener, err := net.Listen("tcp", siteAddress)
	require.NoError(t, err)
	server := &httptest.Server{Listener: listener, Config: &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			before(r)
			name := r.URL.Path
			if strings.HasSuffix(name, "/") {
				name += "index.html"
			}
			content, err := fs.ReadFile(os.DirFS("testdata/site"), name[1:])
			if err != nil {
				http.NotFound(w, r)
				return
			}
			// Go would take the type from the machine's own table.
			w.Header().Set("Content-Type", mediaTypes[path.Ext(name)])
			w.Header().Set("ETag", `"`+page.Digest(string(content))+`"`)
			http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
		}),
	}}
	server.Start()
	t.Cleanup(server.Close)
}

var mediaTypes = map[string]string{".html": "text/html", ".md": "text/markdown", ".pdf": "application/pdf"}

// server is a running binary, which reaches the site and nothing else.
type server struct {
	*exec.Cmd
	url string
	// tenant is sent in tenantHeader, which most servers ignore.
	tenant string
}

const tenantHeader = "X-Tenant"

func serve(t *testing.T, binary, dataDir string) *server {
	s := &server{Cmd: exec.Command(binary)}
	s.Env = append(os.Environ(), "SB_DATA_DIR="+dataDir, "SB_LISTEN=127.0.0.1:0",
		"SB_ALLOW_ONLY=true", "SB_ALLOW_HOSTS="+siteAddress, "SB_LOG_LEVEL=warn")
	s.Stderr = t.Output()
	stdout, err := s.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, s.Start())
	t.Cleanup(func() { s.stop(syscall.SIGTERM) })
	for lines := bufio.NewScanner(stdout); s.url == "" && lines.Scan(); {
		s.url = regexp.MustCompile(`http://127[\d.:]+`).FindString(lines.Text())
	}
	require.NotEmpty(t, s.url, "the server ended before it served")
	return s
}

// stop may be called for a server that has ended.
func (s *server) stop(signal os.Signal) {
	_ = s.Process.Signal(signal)
	_ = s.Wait()
}

// call makes a request such as "GET /v1/pages", which must succeed. A body that is not a string goes as JSON.
func call[Reply any](t require.TestingT, s *server, route string, body any) (reply Reply) {
	text, isText := body.(string)
	if !isText && body != nil {
		encoded, err := json.Marshal(body)
		require.NoError(t, err)
		text = string(encoded)
	}
	method, target, _ := strings.Cut(route, " ")
	request, err := http.NewRequest(method, s.url+target, strings.NewReader(text))
	require.NoError(t, err)
	request.Header.Set(tenantHeader, s.tenant)
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	received, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	require.Less(t, response.StatusCode, http.StatusMultipleChoices, "%s: %s", route, received)
	require.NoError(t, json.Unmarshal(received, &reply), route)
	return reply
}

// await returns a crawl once it is as wanted.
func (s *server) await(t *testing.T, id string, wanted func(crawl.Crawl) bool) crawl.Crawl {
	for deadline := time.Now().Add(hangTimeout); ; time.Sleep(pollInterval) {
		current := call[crawl.Crawl](t, s, "GET /v1/crawls/"+id, nil)
		if wanted(current) {
			return current
		}
		require.True(t, time.Now().Before(deadline), "the crawl stays at %+v", current)
	}
}

func hasEnded(c crawl.Crawl) bool { return c.Status != crawl.StatusRunning }

func (s *server) crawl(t *testing.T, request crawl.Request) crawl.Crawl {
	return s.await(t, call[crawl.Crawl](t, s, "POST /v1/crawls", request).ID, hasEnded)
}

// valuesOf returns the values in decoded JSON by their paths, such as ".items.0.url".
func valuesOf(tree any) map[string]any {
	values := map[string]any{}
	var walk func(at string, tree any)
	walk = func(at string, tree any) {
		switch tree := tree.(type) {
		case map[string]any:
			for name, child := range tree {
				walk(at+"."+name, child)
			}
		case []any:
			for i, child := range tree {
				walk(fmt.Sprint(at, ".", i), child)
			}
		default:
			values[at] = tree
		}
	}
	walk("", tree)
	return values
}

var (
	commandLine = regexp.MustCompile(`(?m)^  ([a-z]+)  +[A-Z]`)
	// A flag's line holds its short form, its name, and a word for its value unless it is a switch.
	flagLine = regexp.MustCompile(`(?m)^ +(?:(-\w), )?(--[a-z-]+)( \w+)?  `)
)

// usagesOf lists every way to call a binary that its help names, such as "read --query VALUE".
func usagesOf(t *testing.T, binary string, command ...string) (usages []string) {
	help, err := exec.Command(binary, append(command, "--help")...).Output()
	require.NoError(t, err)
	prefix := strings.Join(append([]string{"semantic-browser"}, command...), " ")
	for _, flag := range flagLine.FindAllStringSubmatch(string(help), -1) {
		for name := range strings.FieldsSeq(flag[1] + " " + flag[2]) {
			if flag[3] != "" {
				name += " VALUE"
			}
			usages = append(usages, prefix+" "+name)
		}
	}
	for _, sub := range commandLine.FindAllStringSubmatch(string(help), -1) {
		if name := sub[1]; name != "help" && name != "completion" { // These are cobra's own.
			usages = append(usages, usagesOf(t, binary, append(command, name)...)...)
		}
	}
	return usages
}
