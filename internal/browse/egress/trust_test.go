package egress_test

import (
	"crypto/x509"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"semantic-browser/internal/browse/egress"
	"semantic-browser/internal/browse/egress/egresstest"
)

func TestParseAuthorities(t *testing.T) {
	first, second := egresstest.NewAuthority(t), egresstest.NewAuthority(t)
	clean := egresstest.PEM(first, second)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)
	for name, file := range map[string]string{
		"PEM":      clean,
		"DER":      string(first.Leaf.Raw) + string(second.Leaf.Raw),
		"Notepad":  "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF16":    wide,
		"Indented": "# Our roots\n" + strings.ReplaceAll(clean, "\n", "\n  "),
		"Joined":   strings.TrimSpace(egresstest.PEM(first)) + egresstest.PEM(second),
	} {
		parsed, err := egress.ParseAuthorities([]byte(file))
		require.NoError(t, err, name)
		assert.Equal(t, []*x509.Certificate{first.Leaf, second.Leaf}, parsed, name)
	}
	for file, want := range map[string]string{"": "no certificate", "<html>": "no certificate", clean[:len(clean)-100]: "certificate 2 is damaged"} {
		_, err := egress.ParseAuthorities([]byte(file))
		assert.ErrorContains(t, err, want)
	}
}

func FuzzParseAuthorities(f *testing.F) {
	f.Add([]byte(egresstest.PEM(egresstest.NewAuthority(f))))
	f.Fuzz(func(t *testing.T, file []byte) {
		parsed, err := egress.ParseAuthorities(file)
		assert.Equal(t, err == nil, len(parsed) > 0)
	})
}
