package egresstest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// NewAuthority returns a root. All have the same name, so only their keys tell them apart.
func NewAuthority(t testing.TB) tls.Certificate {
	t.Helper()
	return Issue(t, nil, AsAuthority("Example Root"))
}

// AsAuthority makes a certificate one that can issue others.
func AsAuthority(name string) func(*x509.Certificate) {
	return func(c *x509.Certificate) {
		c.Subject.CommonName, c.IsCA, c.KeyUsage = name, true, x509.KeyUsageCertSign
		c.DNSNames, c.IPAddresses, c.ExtKeyUsage = nil, nil, nil
	}
}

// Issue returns a certificate for 127.0.0.1 and *.example.com, which each
// function may change first. Without an issuer it is self-signed.
func Issue(t testing.TB, issuer *tls.Certificate, changes ...func(*x509.Certificate)) tls.Certificate {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "Example Site"}, DNSNames: []string{"*.example.com"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore: time.Now().Add(-48 * time.Hour), NotAfter: time.Now().Add(48 * time.Hour),
		BasicConstraintsValid: true, KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	for _, change := range changes {
		change(template)
	}
	if issuer == nil {
		issuer = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, issuer.Leaf, key.Public(), issuer.PrivateKey)
	require.NoError(t, err)
	leaf, err := x509.ParseCertificate(der)
	require.NoError(t, err)
	return tls.Certificate{Certificate: append([][]byte{der}, issuer.Certificate...), PrivateKey: key, Leaf: leaf}
}

// PEM encodes certificates, without their issuers.
func PEM(certificates ...tls.Certificate) (text string) {
	for _, certificate := range certificates {
		text += string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Leaf.Raw}))
	}
	return text
}

// File returns the path of a file of certificates.
func File(t testing.TB, certificates ...tls.Certificate) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "authorities.pem")
	require.NoError(t, os.WriteFile(path, []byte(PEM(certificates...)), 0o600))
	return path
}

// Serve starts a server on loopback until the test ends. With a certificate it speaks TLS.
func Serve(t testing.TB, handler http.Handler, certificate ...tls.Certificate) *httptest.Server {
	t.Helper()
	server := httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog = log.New(io.Discard, "", 0) // Handshakes are meant to fail.
	if certificate == nil {
		server.Start()
	} else {
		server.TLS = &tls.Config{Certificates: certificate, NextProtos: []string{"h2", "http/1.1"}}
		server.StartTLS()
	}
	t.Cleanup(server.Close)
	return server
}
