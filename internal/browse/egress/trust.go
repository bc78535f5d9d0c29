package egress

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"semantic-browser/internal/text/charset"
)

// pemCertificate also finds one that is indented, or that a file with no last line end was joined to.
var pemCertificate = regexp.MustCompile(`(?s)-----BEGIN CERTIFICATE-----(.*?)(-----END CERTIFICATE-----|$)`)

// ParseAuthorities reads a file of certificates, in PEM or DER. Keys and remarks in it are passed over.
func ParseAuthorities(data []byte) ([]*x509.Certificate, error) {
	if certificates, err := x509.ParseCertificates(data); err == nil && len(certificates) > 0 {
		return certificates, nil
	}
	text, _ := charset.Decode(data, "text/plain")
	var certificates []*x509.Certificate
	for i, match := range pemCertificate.FindAllStringSubmatch(text, -1) {
		der, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(match[1]), ""))
		if err != nil {
			return nil, fmt.Errorf("certificate %d is damaged: %w", i+1, err)
		}
		certificate, err := x509.ParseCertificate(der)
		if err != nil {
			return nil, fmt.Errorf("certificate %d is damaged: %w", i+1, err)
		}
		certificates = append(certificates, certificate)
	}
	if certificates == nil {
		return nil, errors.New("it holds no certificate; give a file with -----BEGIN CERTIFICATE----- blocks, or one in DER")
	}
	return certificates, nil
}

// Authorities are those that are trusted beside the system's. A browser must be told of them.
func (g *Guard) Authorities() []*x509.Certificate { return g.config.Authorities }

func (g *Guard) tlsConfig() *tls.Config { return &tls.Config{RootCAs: g.roots} }

// rootsWith returns nil, which stands for the system's roots, if there is nothing to add.
func rootsWith(authorities []*x509.Certificate) *x509.CertPool {
	if len(authorities) == 0 {
		return nil
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool() // The system has none.
	}
	for _, authority := range authorities {
		roots.AddCert(authority)
	}
	return roots
}
