package egress

import (
	"crypto/x509"
	"net/http"
)

// OperatorTransport carries requests to a server that the operator named, such
// as a hub of models, so no policy applies. With no upstream it takes the
// proxy that the environment names, as other programs do.
func OperatorTransport(upstream *Upstream, authorities []*x509.Certificate) *http.Transport {
	guard := New(Config{Policy: Policy{allowAll: true}, Upstream: upstream, Authorities: authorities})
	if upstream != nil {
		return guard.transport
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.TLSClientConfig = guard.tlsConfig()
	return transport
}
