package egress

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"slices"
	"sync"
	"time"

	"semantic-browser/internal/page"
)

const (
	// maxFailures bounds the memory of a page that tries hosts without end.
	maxFailures = 256
	// acceptPause lets descriptors come free when there are none.
	acceptPause = 50 * time.Millisecond
)

// Proxy is a SOCKS5 server on loopback that dials through a Guard. Chromium
// only learns that a connection failed, so the proxy remembers why.
type Proxy struct {
	listener net.Listener
	cancel   context.CancelFunc
	running  sync.WaitGroup

	mu       sync.Mutex
	guard    *Guard
	failures map[destination]*page.Error
}

// Listen starts a Proxy. Close it after use.
func (g *Guard) Listen() (*Proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("starting the egress proxy: %w", err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	proxy := &Proxy{guard: g, listener: listener, cancel: cancel, failures: map[destination]*page.Error{}}
	proxy.running.Go(func() { proxy.accept(ctx) })
	return proxy, nil
}

// URL is the proxy's address, as a browser's proxy setting takes it.
func (p *Proxy) URL() string { return "socks5://" + p.listener.Addr().String() }

// Reset has the proxy dial through a guard from now on, and forget its failures. Open connections stay.
func (p *Proxy) Reset(guard *Guard) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.guard = guard
	clear(p.failures)
}

// Failure says why the last connection for a URL was not made, or is nil.
func (p *Proxy) Failure(address string) *page.Error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.failures[destinationOf(address)]
}

// Refusals lists the destinations that the policy refused, one error each.
func (p *Proxy) Refusals() []*page.Error {
	p.mu.Lock()
	defer p.mu.Unlock()
	all := slices.SortedFunc(maps.Values(p.failures), func(a, b *page.Error) int { return cmp.Compare(a.Message, b.Message) })
	return slices.DeleteFunc(all, func(err *page.Error) bool { return err.Code != page.CodeDestinationRefused })
}

// Close cuts every connection, and waits until all are gone.
func (p *Proxy) Close() error {
	p.cancel()
	err := p.listener.Close()
	p.running.Wait()
	return err
}

func (p *Proxy) accept(ctx context.Context) {
	for {
		client, err := p.listener.Accept()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			time.Sleep(acceptPause)
		default:
			p.running.Go(func() { p.serve(ctx, client) })
		}
	}
}

func (p *Proxy) serve(ctx context.Context, client net.Conn) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, func() { client.Close() })

	to, err := readSOCKSRequest(client)
	if err != nil {
		return
	}
	p.mu.Lock()
	guard := p.guard
	p.mu.Unlock()
	site, err := guard.dial(ctx, to, func(err error) { p.record(to, err) })
	if err != nil {
		_ = writeSOCKSReply(client, socksFailed) // The connection closes either way.
		return
	}
	context.AfterFunc(ctx, func() { site.Close() })
	if writeSOCKSReply(client, socksSucceeded) != nil {
		return
	}
	// A browser never half-closes, so the end of either direction is the end of both.
	p.running.Go(func() {
		relay(site, client)
		cancel()
	})
	relay(client, site)
}

// relay copies through a buffer. Left to itself io.Copy would splice, which
// holds a pipe, and so two more descriptors, for each direction.
func relay(to io.Writer, from io.Reader) {
	_, _ = io.Copy(struct{ io.Writer }{to}, struct{ io.Reader }{from})
}

func (p *Proxy) record(to destination, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if err == nil {
		delete(p.failures, to)
	} else if len(p.failures) < maxFailures {
		p.failures[to] = page.Public(err)
	}
}
