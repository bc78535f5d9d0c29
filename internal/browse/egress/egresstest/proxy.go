// Package egresstest stands in for a company's network: its proxy, and its certificate authority.
package egresstest

import (
	"encoding/base64"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"slices"
	"strings"
	"sync"
)

// Credentials are those that a Proxy wants, as a URL has them, and Password is the plain password.
const (
	Credentials = "ann:p%40ss%2Fw0rd"
	Password    = "p@ss/w0rd"
)

// Proxy is an HTTP proxy that reaches only its Sites, and so resolves no name.
type Proxy struct {
	// Sites leads from a host:port that may be asked for to the server that stands for it.
	Sites map[string]string

	mu    sync.Mutex
	asked []string
}

// Asked lists the methods and targets of the requests so far.
func (p *Proxy) Asked() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.asked)
}

func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	p.asked = append(p.asked, r.Method+" "+r.RequestURI)
	p.mu.Unlock()
	target := r.URL.Host
	if !strings.Contains(target, ":") {
		target += ":80"
	}
	switch site := p.Sites[target]; {
	case r.Header.Get("Proxy-Authorization") != "Basic "+base64.StdEncoding.EncodeToString([]byte("ann:"+Password)):
		w.Header().Set("Proxy-Authenticate", "Basic")
		http.Error(w, "Sign in to the proxy", http.StatusProxyAuthRequired)
	case site == "":
		http.Error(w, "Blocked by policy", http.StatusForbidden)
	case r.Method == http.MethodConnect:
		tunnel(w, r, site)
	default:
		w.Header().Set("Via", "1.1 egresstest")
		(&httputil.ReverseProxy{
			Transport: &http.Transport{DisableKeepAlives: true},
			Rewrite:   func(out *httputil.ProxyRequest) { out.Out.URL.Host = site },
		}).ServeHTTP(w, r)
	}
}

func tunnel(w http.ResponseWriter, r *http.Request, address string) {
	site, err := new(net.Dialer).DialContext(r.Context(), "tcp", address)
	if err != nil {
		http.Error(w, "No connection", http.StatusBadGateway)
		return
	}
	defer site.Close()
	client, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer client.Close()
	_, _ = io.WriteString(client, "HTTP/1.0 200 Connection established\r\n\r\n")
	go func() {
		defer site.Close()
		_, _ = io.Copy(site, client)
	}()
	_, _ = io.Copy(client, site)
}
