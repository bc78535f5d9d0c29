//go:build linux

package chromium_test

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/prometheus/procfs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/browse/chromium"
	"semantic-browser/internal/page"
)

// eventually is generous, as it only bounds a failing test.
const eventually, often = 30 * time.Second, 20 * time.Millisecond

// victim is a pool whose profiles lie in a folder of their own, by which its processes are known.
type victim struct {
	*chromium.Pool
	t       *testing.T
	dir     string
	site    string
	metrics *prometheus.Registry
	// loading gets a value each time that a page has reached its endless wait.
	loading chan struct{}
}

func newVictim(t *testing.T, settings chromium.Config) *victim {
	t.Helper()
	require.NoError(t, shared.Warm(t.Context())) // Or else it might start in our folder.
	dir, err := os.MkdirTemp("", "sb")           // t.TempDir is too long for Chromium's socket.
	require.NoError(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	t.Setenv("TMPDIR", dir)

	v := &victim{t: t, dir: dir, metrics: prometheus.NewRegistry(), loading: make(chan struct{}, 16)}
	settings.ChromePath, settings.Guard, settings.Metrics = config().ChromePath, config().Guard, v.metrics
	v.Pool = newPool(t, settings)
	v.site = serve(t, routes{
		"/":        html("Fine"),
		"/stuck":   html("<script src=/never></script>"),
		"/never":   func(w http.ResponseWriter, r *http.Request) { v.loading <- struct{}{}; silence(w, r) },
		"/heap":    html("<script>for (const kept = [];;) kept.push(new Array(1e6).fill(0.5))</script>"),
		"/buffers": html("<script>const kept = []; for (let i = 0; i < 40; i++) kept.push(new Uint8Array(1e7).fill(1)); for (;;);</script>"),
		"/flood":   html("Flood<script>onload = () => setInterval(() => { for (let i = 0; i < 500; i++) console.log(i) }, 1)</script>"),
	})
	return v
}

// processes returns the ids of the victim's processes whose command line holds a word.
func (v *victim) processes(word string) (ids []int) {
	all, err := procfs.AllProcs()
	require.NoError(v.t, err)
	groups := map[int]bool{}
	for pass := range 2 {
		for _, process := range all {
			args, _ := process.CmdLine() // A process may end at any moment.
			stat, err := process.Stat()
			if line := strings.Join(args, " "); err == nil && pass == 0 && strings.Contains(line, "--user-data-dir="+v.dir) {
				groups[stat.PGRP] = true
			} else if pass == 1 && groups[stat.PGRP] && strings.Contains(line, word) {
				ids = append(ids, process.PID)
			}
		}
	}
	return ids
}

func (v *victim) kill(word string) {
	ids := v.processes(word)
	require.NotEmpty(v.t, ids)
	for _, id := range ids {
		_ = syscall.Kill(id, syscall.SIGKILL)
	}
}

// stuck starts a page that never finishes, and returns where its error will arrive.
func (v *victim) stuck(ctx context.Context) <-chan error {
	result := make(chan error, 1)
	go func() {
		_, err := v.Capture(ctx, page.Visit{URL: v.site + "/stuck", Wait: page.Wait{MaxWaitMs: 60_000}})
		result <- err
	}()
	return result
}

func (v *victim) requireWorking(t *testing.T) {
	t.Helper()
	require.Equal(t, "Fine", captureIn(t, v.Pool, page.Visit{URL: v.site}).Text)
}

// requireOneProfile waits until the browsers that were replaced are gone.
func (v *victim) requireOneProfile() {
	v.t.Helper()
	require.Eventually(v.t, func() bool {
		profiles, _ := filepath.Glob(filepath.Join(v.dir, "sb-profile-*"))
		return len(profiles) == 1
	}, eventually, often)
}

func (v *victim) requireNothingLeft() {
	v.t.Helper()
	require.NoError(v.t, v.Close())
	assert.Eventually(v.t, func() bool { return len(v.processes("")) == 0 }, eventually, often)
	left, err := filepath.Glob(filepath.Join(v.dir, "*"))
	require.NoError(v.t, err)
	assert.Empty(v.t, left)
}

func TestPool_Survives(t *testing.T) {
	v := newVictim(t, chromium.Config{Size: 2, Queue: 1, PageMemory: 300 << 20})
	for name, word := range map[string]string{"AKilledRenderer": "--type=renderer", "AKilledBrowser": "--user-data-dir"} {
		t.Run(name, func(t *testing.T) {
			result := v.stuck(t.Context())
			<-v.loading
			v.kill(word)
			err := <-result
			requireCode(t, page.CodeBrowserCrashed, err)
			assert.NotErrorIs(t, err, context.Canceled)
			v.requireWorking(t)
		})
		t.Run(name+"WhileIdle", func(t *testing.T) {
			v.requireWorking(t)
			require.NoError(t, v.Warm(t.Context()))
			v.kill(word)
			v.requireWorking(t)
		})
	}
	for name, path := range map[string]string{"AFullHeap": "/heap", "HoardedBuffers": "/buffers"} {
		t.Run(name, func(t *testing.T) {
			_, err := v.Capture(t.Context(), page.Visit{URL: v.site + path, Wait: page.Wait{MaxWaitMs: 60_000}})
			requireCode(t, page.CodeBrowserCrashed, err)
			v.requireWorking(t)
		})
	}
	t.Run("AFloodOfEvents", func(t *testing.T) {
		assert.Equal(t, "Flood", captureIn(t, v.Pool, page.Visit{URL: v.site + "/flood"}).Text)
		v.requireWorking(t)
	})
	t.Run("CallersWhoHangUp", func(t *testing.T) {
		for delay := range 10 {
			ctx, cancel := context.WithTimeout(t.Context(), time.Duration(delay*delay)*time.Millisecond)
			assert.ErrorIs(t, <-v.stuck(ctx), context.DeadlineExceeded)
			cancel()
		}
		v.requireWorking(t)
		// What stays is the first blank tab and two spares.
		assert.Eventually(t, func() bool { return len(v.processes("--type=renderer")) <= 3 }, eventually, often)
	})
	v.requireNothingLeft()
}

func TestPool_RecyclesUnderLoad(t *testing.T) {
	v := newVictim(t, chromium.Config{Size: 3, Queue: 9, RecycleAfter: 5})
	var pages sync.WaitGroup
	for range 12 {
		pages.Go(func() {
			_, err := v.Capture(t.Context(), page.Visit{URL: v.site})
			assert.NoError(t, err)
		})
	}
	pages.Wait()

	assert.NoError(t, testutil.GatherAndCompare(v.metrics, strings.NewReader(`
# HELP sb_browser_launches_total Browsers started.
# TYPE sb_browser_launches_total counter
sb_browser_launches_total 3
# HELP sb_browser_crashes_total Browsers that died or stopped answering.
# TYPE sb_browser_crashes_total counter
sb_browser_crashes_total 0
`), "sb_browser_launches_total", "sb_browser_crashes_total"))
	assert.Equal(t, 4, testutil.CollectAndCount(v.metrics, "sb_browser_stage_seconds"))
	v.requireOneProfile()
	v.requireNothingLeft()
}

func TestSeries_SurvivesAndEnds(t *testing.T) {
	v := newVictim(t, chromium.Config{Size: 2, RecycleAfter: 6})
	tab := serve(t, withTag(routes{})) + "/tab"
	series, end := v.Series()
	last := textIn(t, series, tab)
	for _, word := range []string{"--type=renderer", "--user-data-dir"} {
		require.Equal(t, last, textIn(t, series, tab))
		v.kill(word)
		next := textIn(t, series, tab)
		require.NotEqual(t, last, next, word)
		last = next
	}
	assert.Eventually(t, func() bool { return textIn(t, series, tab) != last }, eventually, often, "the browser is recycled")
	v.requireOneProfile()

	end()
	assert.NotEqual(t, textIn(t, series, tab), textIn(t, series, tab))
	v.requireNothingLeft()
}

func TestSeries_ClosesItsTabs(t *testing.T) {
	for name, ends := range map[string]bool{"WhenItEnds": true, "WhenItRests": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// The tab's connection lives as long as the tab.
			closed := make(chan struct{})
			site := httptest.NewUnstartedServer(html("Page"))
			noteClosed := sync.OnceFunc(func() { close(closed) })
			site.Config.ConnState = func(_ net.Conn, state http.ConnState) {
				if state == http.StateClosed {
					noteClosed()
				}
			}
			site.Start()
			defer site.Close()
			series, end := shared.Series()
			defer end()
			if textIn(t, series, site.URL); ends {
				end()
			}
			select {
			case <-closed:
			case <-time.After(eventually):
				t.Error("the tab is still open")
			}
		})
	}
}

func TestPool_RefusesPastItsQueue(t *testing.T) {
	v := newVictim(t, chromium.Config{Size: 1, Queue: 1})
	running := v.stuck(t.Context())
	<-v.loading
	queued := v.stuck(t.Context())
	require.Eventually(t, func() bool { return v.Stats() == chromium.Stats{Capacity: 1, InUse: 1, Queued: 1} }, eventually, often)

	_, err := v.Capture(t.Context(), page.Visit{URL: v.site})
	requireCode(t, page.CodeBusy, err)
	assert.Positive(t, page.Public(err).RetryAfter)

	v.requireNothingLeft()
	assert.Error(t, <-running)
	assert.Error(t, <-queued)
}

func TestPool_SweepsOnlyAbandonedProfiles(t *testing.T) {
	v := newVictim(t, chromium.Config{})
	v.requireWorking(t)
	abandoned := filepath.Join(v.dir, "sb-profile-abandoned")
	require.NoError(t, os.Mkdir(abandoned, 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(abandoned, "sb.lock"), nil, 0o600))

	require.NoError(t, newPool(t, config()).Ping(t.Context()))
	assert.NoDirExists(t, abandoned)
	profiles, err := filepath.Glob(filepath.Join(v.dir, "sb-profile-*"))
	require.NoError(t, err)
	assert.Len(t, profiles, 2)
}

func TestPool_ErrNoBrowser(t *testing.T) {
	pool := newPool(t, chromium.Config{ChromePath: filepath.Join(t.TempDir(), "absent")})
	_, err := pool.Capture(t.Context(), page.Visit{URL: "http://127.0.0.1/"})
	requireCode(t, page.CodeBrowserCrashed, err)
	assert.ErrorContains(t, pool.Ping(t.Context()), "SB_CHROME_PATH")
}
