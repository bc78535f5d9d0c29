package typesense

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"
)

const (
	// firstPause doubles for maxRounds rounds, about 1.5 s in all: long enough
	// for a lagging node to catch up, short enough for a caller to be told.
	firstPause = 50 * time.Millisecond
	maxRounds  = 6
	// writePatience stretches the timeout for writes, because giving up on one
	// only repeats work that the server is still doing.
	writePatience = 20
	// maxReplyBytes is far above a full window of the largest tables.
	maxReplyBytes = 512 << 20
)

// cluster sends each request to the node that last answered, and to the others
// when that fails. It replaces typesense-go's own failover, which has data races
// and sleeps through cancellation. Every request of ours is safe to repeat.
type cluster struct {
	nodes     []*url.URL
	timeout   time.Duration
	client    *http.Client
	preferred atomic.Int32
}

func newCluster(nodes []*url.URL, timeout time.Duration) *cluster {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.Proxy = nil // A proxy for the web has no business with the API key.
	transport.MaxIdleConnsPerHost = transport.MaxIdleConns
	transport.DisableCompression = true // Nodes are near, so gzip costs more than it saves.
	return &cluster{nodes: nodes, timeout: timeout, client: &http.Client{
		Transport: transport,
		// Following a redirect would hand the API key to another server.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// Do returns a reply that has been read whole. A node that does not answer is
// tried once; nodes that say they are busy are tried again after a pause.
func (c *cluster) Do(request *http.Request) (*http.Response, error) {
	ctx := request.Context()
	failures := make([]error, len(c.nodes))
	silent := make([]bool, len(c.nodes))
	for round := 1; ; round++ {
		first, busy := int(c.preferred.Load()), false
		for step := range c.nodes {
			node := (first + step) % len(c.nodes)
			if silent[node] {
				continue
			}
			response, err := c.try(request, c.nodes[node])
			switch {
			case ctx.Err() != nil:
				return nil, ctx.Err()
			case err != nil:
				failures[node], silent[node] = err, true
			case response.StatusCode >= http.StatusInternalServerError || response.StatusCode == http.StatusTooManyRequests:
				failures[node], busy = fmt.Errorf("%s answered %s", c.nodes[node].Host, response.Status), true
			default:
				c.preferred.Store(int32(node))
				return response, nil
			}
		}
		if !busy || round == maxRounds {
			return nil, errors.Join(failures...)
		}
		if err := pause(ctx, firstPause<<(round-1)); err != nil {
			return nil, err
		}
	}
}

func (c *cluster) try(request *http.Request, node *url.URL) (*http.Response, error) {
	timeout := c.timeout
	if request.Method != http.MethodGet && request.URL.Path != "/multi_search" {
		timeout *= writePatience
	}
	ctx, cancel := context.WithTimeout(request.Context(), timeout)
	defer cancel()

	attempt := request.Clone(ctx)
	attempt.URL, attempt.Host = node.JoinPath(request.URL.Path), ""
	attempt.URL.RawQuery = request.URL.RawQuery
	attempt.Header["Idempotency-Key"] = nil // Lets net/http resend on a stale connection.
	if request.GetBody != nil {
		var err error
		if attempt.Body, err = request.GetBody(); err != nil {
			return nil, err
		}
	}
	response, err := c.client.Do(attempt)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return nil, fmt.Errorf("%s: %w", node.Host, failed.Err) // The URL may be thousands of bytes of filter.
	} else if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, maxReplyBytes))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", node.Host, err)
	}
	whole := *response
	whole.Body = io.NopCloser(bytes.NewReader(body))
	return &whole, nil
}

// pause waits between half of longest and all of it, so that clients spread out.
func pause(ctx context.Context, longest time.Duration) error {
	select {
	case <-time.After(longest/2 + rand.N(longest/2)):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
