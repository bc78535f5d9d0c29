package egress

import (
	"net"
	"net/http"
)

// dialLocal connects to an origin inside this process, through no socket.
func (g *Guard) dialLocal(host string) net.Conn {
	client, served := net.Pipe()
	server := &http.Server{
		ReadHeaderTimeout: idleTimeout,
		IdleTimeout:       idleTimeout,
		// An origin may be deleted while a connection to it lives.
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if handler := g.config.Local(host); handler != nil {
				handler.ServeHTTP(w, r)
			} else {
				http.NotFound(w, r)
			}
		}),
	}
	_ = server.Serve(&singleListener{conn: served}) // It returns at once, and the connection is served until it closes.
	return client
}

// singleListener accepts one connection that is already made.
type singleListener struct {
	conn     net.Conn
	accepted bool
}

func (l *singleListener) Accept() (net.Conn, error) {
	if l.accepted {
		return nil, net.ErrClosed
	}
	l.accepted = true
	return l.conn, nil
}

func (l *singleListener) Addr() net.Addr { return l.conn.LocalAddr() }
func (l *singleListener) Close() error   { return nil }
