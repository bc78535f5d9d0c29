package e2e_test

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-jose/go-jose/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/client"
	"semantic-browser/internal/app"
	"semantic-browser/internal/app/apptest"
	"semantic-browser/internal/receipt"
)

// cite reads a page, and asks for the receipts of a true and a false quote.
func (c *caller) cite(read object) client.CitationsReply {
	c.t.Helper()
	id := ok[client.ReadReply](c, "POST /v1/read", read).SnapshotID
	return ok[client.CitationsReply](c, "POST /v1/citations", object{"snapshotId": id, "quotes": []string{"rises overnight", "rises never"}, "receipt": true})
}

func TestACitationNamesItsSource(t *testing.T) {
	t.Parallel()
	c, url := start(t), newSite(t).put("/", aboutBread)
	loaded := c.cite(object{"url": url, "render": "never"})
	assert.EqualValues(t, "http", *loaded.Source.FetchedBy)
	assert.False(t, *loaded.Source.Credentials)
	assert.NotNil(t, loaded.Results[0].Receipt)
	assert.Nil(t, loaded.Results[1].Receipt)

	assert.True(t, *c.cite(object{"url": url, "render": "never", "headers": object{"X-Team": "a"}}).Source.Credentials)
	assert.EqualValues(t, "caller", *c.cite(object{"url": url, "html": aboutBread}).Source.FetchedBy)
}

func TestReceiptsVerifyOfflineAcrossRotations(t *testing.T) {
	t.Parallel()
	dataDir := t.TempDir()
	inFolder := func(s *app.Settings) { s.DataDir = dataDir }
	sign := func(c *caller) string { return *c.cite(object{"html": aboutBread}).Results[0].Receipt }
	server := apptest.Start(t, inFolder)
	receipts := []string{sign(connect(t, server.URL))}
	require.NoError(t, program(t, dataDir, "receipt", "rotate").Run())
	receipts = append(receipts, sign(connect(t, server.URL)))
	server.Stop()

	_, private, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	encoded, err := x509.MarshalPKCS8PrivateKey(private)
	require.NoError(t, err)
	server = apptest.Start(t, inFolder, func(s *app.Settings) {
		s.APIKeys, s.ReceiptKey = []string{"k"}, string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encoded}))
	})
	receipts = append(receipts, sign(connect(t, server.URL, "X-API-Key", "k")))

	stranger := connect(t, server.URL)
	keys, published := ok[jose.JSONWebKeySet](stranger, "GET /.well-known/jwks.json", nil), stranger.send("GET /.well-known/jwks.json", nil).body
	require.Len(t, keys.Keys, 3)
	assert.NotContains(t, published, `"d"`)
	for name, text := range map[string]string{"keys": published, "saved": "\uFEFF" + aboutBread + "\r\n", "other": aboutPunctures} {
		require.NoError(t, os.WriteFile(filepath.Join(dataDir, name), []byte(text), 0o600))
	}
	signers := map[string]bool{}
	for _, compact := range receipts {
		signers[strings.Split(compact, ".")[0]] = true
		output, err := program(t, dataDir, "receipt", "verify", compact, "--jwks", "keys", "--text", "saved").Output()
		require.NoError(t, err)
		assert.Contains(t, string(output), "rises overnight")
		assert.Error(t, program(t, dataDir, "receipt", "verify", compact, "--jwks", "keys", "--text", "other").Run())

		altered := []byte(compact)
		altered[len(altered)/2] ^= 1
		_, err = receipt.Verify(string(altered), keys)
		assert.ErrorContains(t, err, "altered")
	}
	assert.Len(t, signers, 3)
}
