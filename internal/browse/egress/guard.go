// Package egress is the one way out to the network. Every connection that is
// made for a caller's URL, by Chromium or by Go, is dialled by a Guard, to the
// very address that its Policy permitted or, once the Policy has permitted the
// host, to the network's Upstream proxy.
package egress

import (
	"context"
	"crypto/x509"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"strconv"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"semantic-browser/internal/page"
)

const (
	// connectTimeout covers a look-up and three retransmitted SYNs.
	connectTimeout = 10 * time.Second
	// attemptDelay is how long an address may try before the next joins the race (RFC 8305).
	attemptDelay = 250 * time.Millisecond
	// idleTimeout is shorter than most servers', so a reused connection is seldom dead.
	idleTimeout = 30 * time.Second
	// maxIdlePerHost lets each worker of a crawl keep its connection.
	maxIdlePerHost = 16
	// maxIdle bounds the descriptors that idle connections hold.
	maxIdle = 128
	// maxHeaderBytes is Chromium's limit too.
	maxHeaderBytes = 256 << 10
)

// Config sets a Guard up. Every field may be zero.
type Config struct {
	Policy Policy
	// Upstream carries what Policy permits.
	Upstream *Upstream
	// Authorities are trusted beside the system's.
	Authorities []*x509.Certificate
	// Advice is added to the error of a connection that could not be made.
	Advice string
	// Local returns the handler of an origin that exists only inside this
	// process, or nil. Such an origin is served on port 80 whatever Policy says.
	Local func(host string) http.Handler
	// Lookup resolves a name. The default is the system's resolver.
	Lookup  func(ctx context.Context, host string) ([]netip.Addr, error)
	Metrics prometheus.Registerer
}

// Guard dials what its policy permits. It is safe for concurrent use.
type Guard struct {
	config    Config
	transport *http.Transport
	refusals  *prometheus.CounterVec
	roots     *x509.CertPool
	// unanswered has the time at which each name's look-up was given up.
	unanswered *lru.Cache[string, time.Time]
}

// New returns a Guard.
func New(config Config) *Guard {
	if config.Local == nil {
		config.Local = func(string) http.Handler { return nil }
	}
	if config.Lookup == nil {
		config.Lookup = func(ctx context.Context, host string) ([]netip.Addr, error) {
			return net.DefaultResolver.LookupNetIP(ctx, "ip", host)
		}
	}
	guard := &Guard{
		config: config,
		roots:  rootsWith(config.Authorities),
		refusals: promauto.With(config.Metrics).NewCounterVec(prometheus.CounterOpts{
			Name: "sb_egress_refusals_total",
			Help: "Connections that the guard refused, by reason.",
		}, []string{"reason"}),
	}
	for _, reason := range []Reason{ReasonLoopback, ReasonPrivate, ReasonLinkLocal, ReasonReserved, ReasonUnlisted} {
		guard.refusals.WithLabelValues(string(reason))
	}
	guard.unanswered, _ = lru.New[string, time.Time](maxUnanswered) // Only a size of 0 fails.
	guard.transport = guard.newTransport()
	return guard
}

// WithLocal returns a Guard with other origins inside this process. It shares no connection with g.
func (g *Guard) WithLocal(local func(host string) http.Handler) *Guard {
	other := *g
	other.config.Local = local
	other.transport = other.newTransport()
	return &other
}

func (g *Guard) newTransport() *http.Transport {
	handshakeTimeout := connectTimeout
	if g.config.Upstream != nil {
		handshakeTimeout += connectTimeout + tunnelTimeout // The handshake's first bytes start the tunnel.
	}
	return &http.Transport{
		DialContext: func(ctx context.Context, _, address string) (net.Conn, error) {
			return g.dial(ctx, parseDestination(address), func(error) {})
		},
		TLSClientConfig:        g.tlsConfig(),
		ForceAttemptHTTP2:      true,
		TLSHandshakeTimeout:    handshakeTimeout,
		IdleConnTimeout:        idleTimeout,
		MaxIdleConns:           maxIdle,
		MaxIdleConnsPerHost:    maxIdlePerHost,
		MaxResponseHeaderBytes: maxHeaderBytes,
	}
}

// Transport carries Go's own requests. A connection that cannot be made is a
// page.Error: destination_refused, target_unreachable or timeout.
func (g *Guard) Transport() http.RoundTripper { return g.transport }

// IsLocal reports whether an address is on an origin inside this process.
func (g *Guard) IsLocal(address string) bool { return g.isLocal(destinationOf(address)) }

// Refuses reports whether an address is refused whatever a look-up would say.
func (g *Guard) Refuses(address string) bool {
	to := destinationOf(address)
	return !g.isLocal(to) && g.config.Policy.CheckHost(to.host, to.port) != Permitted
}

// Check looks an address up, and fails as a connection would before it is dialled.
func (g *Guard) Check(ctx context.Context, address string) error {
	to := destinationOf(address)
	if g.isLocal(to) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	_, err := g.route(ctx, to)
	return err
}

func (g *Guard) isLocal(to destination) bool { return to.port == 80 && g.config.Local(to.host) != nil }

// dial reports how the connection went. By way of the upstream proxy, that is known only after it returns.
func (g *Guard) dial(ctx context.Context, to destination, report func(error)) (conn net.Conn, err error) {
	if g.isLocal(to) {
		report(nil)
		return g.dialLocal(to.host), nil
	}
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	addrs, err := g.route(ctx, to)
	switch {
	case err == nil && addrs == nil:
		return g.dialUpstream(to, report), nil
	case err == nil:
		conn, err = dialDirect(ctx, to, addrs)
	}
	if failure, ok := errors.AsType[*page.Error](err); ok && failure.Code != page.CodeDestinationRefused && g.config.Advice != "" {
		failure.Message += " (" + g.config.Advice + ")"
	}
	report(err)
	return conn, err
}

func dialDirect(ctx context.Context, to destination, addrs []netip.Addr) (net.Conn, error) {
	conn, err := dialFirst(ctx, addrs, to.port)
	if failure, ok := errors.AsType[net.Error](err); ok && failure.Timeout() {
		return nil, page.Errorf(page.CodeTimeout, "%s did not answer within %s; check the address, or try later", to, connectTimeout).Because(err)
	}
	if err != nil {
		return nil, page.Errorf(page.CodeTargetUnreachable, "%s accepts no connection; check the address, and that the site is up", to).Because(err)
	}
	return conn, nil
}

func (g *Guard) refuse(to destination, reason Reason) error {
	g.refusals.WithLabelValues(string(reason)).Inc()
	cause := "has a " + string(reason) + " address"
	if reason == ReasonUnlisted {
		cause = "is not listed, and SB_ALLOW_ONLY is set"
	}
	err := page.Errorf(page.CodeDestinationRefused, "%s %s; to reach it, add %s to SB_ALLOW_HOSTS", to.host, cause, to)
	err.Details = map[string]any{"destination": to.String(), "reason": string(reason)}
	return err
}

// dialFirst races the addresses in order, so a dead one costs only attemptDelay.
func dialFirst(ctx context.Context, addrs []netip.Addr, port uint16) (net.Conn, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	type attempt struct {
		conn net.Conn
		err  error
	}
	attempts, decided := make(chan attempt), make(chan struct{})
	defer close(decided)
	try := func(addr netip.Addr) {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort(addr.String(), strconv.Itoa(int(port))))
		select {
		case attempts <- attempt{conn, err}:
		case <-decided:
			if err == nil {
				conn.Close()
			}
		}
	}
	var errs []error
	for started := 0; len(errs) < len(addrs); {
		var next <-chan time.Time
		if started < len(addrs) {
			go try(addrs[started])
			started++
			next = time.After(attemptDelay)
		}
		select {
		case <-next:
		case result := <-attempts:
			if result.err == nil {
				return result.conn, nil
			}
			errs = append(errs, result.err)
		}
	}
	return nil, errors.Join(errs...)
}
