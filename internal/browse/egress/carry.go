package egress

import (
	"bufio"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"semantic-browser/internal/page"
)

const (
	// tunnelTimeout gives the proxy as long for its own connection as we take for ours.
	tunnelTimeout = 2 * connectTimeout
	// tlsHandshake is the first byte of a TLS connection, and of no HTTP request.
	tlsHandshake = 0x16
)

// pathRequest asks for a path. Anything else, once the host is put before it, could name another host.
var pathRequest = regexp.MustCompile(`^[\w!#$%&'*+.^|~-]+ /[^\r]* HTTP/1\.[01]$`)

// carried is a connection to a site by way of the upstream proxy. Its user
// speaks to it as to the site. How the proxy is asked depends on the first
// bytes, so a failure comes as the error of a Read or a Write.
type carried struct {
	net.Conn
	cancel  context.CancelFunc
	failure atomic.Pointer[page.Error]
}

func (c *carried) Read(p []byte) (int, error)  { return c.explain(c.Conn.Read(p)) }
func (c *carried) Write(p []byte) (int, error) { return c.explain(c.Conn.Write(p)) }

func (c *carried) explain(n int, err error) (int, error) {
	if failure := c.failure.Load(); err != nil && failure != nil {
		return n, failure
	}
	return n, err
}

func (c *carried) Close() error {
	c.cancel()
	return c.Conn.Close()
}

// dialUpstream reports the proxy's verdict before the connection's user can learn of it.
func (g *Guard) dialUpstream(to destination, report func(error)) net.Conn {
	if addr, ok := parseAddress(to.host); ok {
		to.host = addr.String() // The proxy may read 010.0.0.1 as another address than the one that was judged.
	}
	near, far := net.Pipe()
	ctx, cancel := context.WithCancel(context.Background())
	conn := &carried{Conn: near, cancel: cancel}
	go func() {
		defer far.Close()
		defer cancel()
		c := &carriage{upstream: g.config.Upstream, to: to, client: bufio.NewReader(far), tls: g.tlsConfig()}
		preamble, err := c.begin(ctx)
		if ctx.Err() != nil {
			return
		}
		if report(err); err != nil {
			conn.failure.Store(page.Public(err))
			return
		}
		relay(far, io.MultiReader(strings.NewReader(preamble), c.replies))
	}()
	return conn
}

// carriage is the dealings with the proxy for one connection.
type carriage struct {
	upstream *Upstream
	to       destination
	tls      *tls.Config
	client   *bufio.Reader

	proxy   net.Conn
	replies *bufio.Reader
}

// begin sends what the client says on to the site. The site's answer is the preamble, and then c.replies.
func (c *carriage) begin(ctx context.Context) (preamble string, err error) {
	first, err := c.client.Peek(1)
	if err != nil {
		return "", err
	}
	var request head
	if first[0] != tlsHandshake {
		if request, err = readHead(c.client); err != nil {
			return "", err
		}
		if !pathRequest.MatchString(request[0]) {
			return "", page.Errorf(page.CodeTargetUnreachable, "%s was not reached: the proxy (SB_PROXY_URL) carries only HTTP and TLS", c.to)
		}
	}
	if err := c.connect(ctx); err != nil {
		return "", err
	}
	// Many proxies make tunnels only to port 443, so plain HTTP gets one only to become a WebSocket.
	if request != nil && request.get("Upgrade") == "" {
		return c.forward(request)
	}
	return "", c.tunnel(request)
}

func (c *carriage) connect(ctx context.Context) (err error) {
	dialer := &net.Dialer{Timeout: connectTimeout}
	dial := dialer.DialContext
	if c.upstream.secure {
		dial = (&tls.Dialer{NetDialer: dialer, Config: c.tls}).DialContext
	}
	c.proxy, err = dial(ctx, "tcp", c.upstream.String())
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return c.blame("has a certificate that is not trusted; add its authority to SB_CA_FILE").Because(err)
	} else if err != nil {
		return c.blame("cannot be reached; check the setting, and that the proxy is up").Because(err)
	}
	context.AfterFunc(ctx, func() { c.proxy.Close() })
	c.replies = bufio.NewReader(c.proxy)
	return nil
}

// send passes a head on, and then all that the client goes on to say. If that fails, so does reading the answer.
func (c *carriage) send(request head) {
	go relay(c.proxy, io.MultiReader(strings.NewReader(request.String()), c.client))
}

func (c *carriage) tunnel(request head) error {
	timeout := time.AfterFunc(tunnelTimeout, func() { c.proxy.Close() })
	connect := slices.Concat(head{"CONNECT " + c.to.String() + " HTTP/1.1", "Host: " + c.to.String()}, c.upstream.credentials)
	_, _ = io.WriteString(c.proxy, connect.String()) // If that fails, so does reading the answer.
	answer, err := c.answer()
	switch {
	case !timeout.Stop():
		return page.Errorf(page.CodeTimeout, "the proxy (SB_PROXY_URL) did not connect to %s within %s; check the address, or try later", c.to, tunnelTimeout)
	case err != nil:
		return err
	case answer.status() >= http.StatusMultipleChoices:
		return c.refusal(answer.status())
	}
	c.send(request)
	return nil
}

// forward asks the proxy for a whole URL. Only a connection's first request is
// rewritten so, and both sides are told that it is the last.
func (c *carriage) forward(request head) (string, error) {
	method, target, _ := strings.Cut(request[0], " ")
	request[0] = method + " http://" + strings.TrimSuffix(c.to.String(), ":80") + target
	c.send(append(request.closing(), c.upstream.credentials...))
	answer, err := c.answer()
	if err != nil {
		return "", err
	}
	if isProxysOwn(answer) {
		return "", c.refusal(answer.status())
	}
	return answer.closing().String(), nil
}

// answer reads the head of the proxy's final reply.
func (c *carriage) answer() (head, error) {
	for {
		answer, err := readHead(c.replies)
		if err != nil || answer.status() == 0 {
			return nil, c.blame("gave no answer in HTTP; check the setting's scheme and port, and that the site is up").Because(err)
		}
		if answer.status() >= http.StatusOK {
			return answer, nil
		}
	}
}
