package receipt

import (
	"context"
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"errors"
	"strings"

	"github.com/go-jose/go-jose/v4"
)

// Keyring keeps keys, as JWKs, for all replicas.
type Keyring interface {
	PublicKeys(ctx context.Context) ([]string, error)
	PrivateKey(ctx context.Context) (string, error)
	AddKey(ctx context.Context, id, public, private string, replace bool) error
}

// Notary signs receipts. It is safe for concurrent use.
type Notary struct {
	ring Keyring
	// given is the operator's key, of which only the public half is stored.
	given *jose.JSONWebKey
}

// Open signs with a given key or, if that is nil, with the ring's, which it makes if there is none.
// A ring that is ready is not written to, so a server starts on a full disk.
func Open(ctx context.Context, ring Keyring, given *jose.JSONWebKey) (*Notary, error) {
	n := &Notary{ring, given}
	if given != nil {
		if keys, err := n.Keys(ctx); err != nil || len(keys.Key(given.KeyID)) > 0 {
			return n, err
		}
		return n, n.record(ctx, given, false)
	}
	if held, err := ring.PrivateKey(ctx); err != nil || held != "" {
		return n, err
	}
	return n, n.generate(ctx, false)
}

// Rotate makes a new key, and erases the private half of the last. Old receipts go on verifying.
func (n *Notary) Rotate(ctx context.Context) error {
	if n.given != nil {
		return errors.New("the key comes from SB_RECEIPT_KEY; to rotate it, set that to a new one")
	}
	return n.generate(ctx, true)
}

func (n *Notary) generate(ctx context.Context, replace bool) error {
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return err
	}
	key, err := jwkOf(private)
	if err != nil {
		return err
	}
	return n.record(ctx, key, replace)
}

func (n *Notary) record(ctx context.Context, key *jose.JSONWebKey, replace bool) error {
	public, err := json.Marshal(key.Public())
	var private []byte
	if err == nil && key != n.given {
		private, err = json.Marshal(key)
	}
	if err != nil {
		return err
	}
	return n.ring.AddKey(ctx, key.KeyID, string(public), string(private), replace)
}

// Keys returns the public half of every key that has signed.
func (n *Notary) Keys(ctx context.Context) (keys jose.JSONWebKeySet, _ error) {
	public, err := n.ring.PublicKeys(ctx)
	if err != nil {
		return keys, err
	}
	return keys, json.Unmarshal([]byte("["+strings.Join(public, ",")+"]"), &keys.Keys)
}

// Signer returns a function that signs with the key in force, which another replica may just have rotated.
func (n *Notary) Signer(ctx context.Context) (sign func(Receipt) (string, error), _ error) {
	key := n.given
	if key == nil {
		held, err := n.ring.PrivateKey(ctx)
		if err == nil {
			err = json.Unmarshal([]byte(held), &key)
		}
		if err != nil {
			return nil, err
		}
	}
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.SignatureAlgorithm(key.Algorithm), Key: key}, new(jose.SignerOptions).WithType(mediaType))
	return func(r Receipt) (string, error) {
		payload, err := json.Marshal(r)
		if err != nil {
			return "", err
		}
		signed, err := signer.Sign(payload)
		if err != nil {
			return "", err
		}
		return signed.CompactSerialize()
	}, err
}

var errKeyKind = errors.New("give an unencrypted P-256 or Ed25519 private key in PEM, as `openssl genpkey -algorithm ed25519` writes it")

// ParseKey reads a private key in PEM, as PKCS #8 or SEC 1.
func ParseKey(text []byte) (*jose.JSONWebKey, error) {
	for block, rest := pem.Decode([]byte(strings.TrimPrefix(string(text), "\uFEFF"))); block != nil; block, rest = pem.Decode(rest) {
		if key, err := x509.ParsePKCS8PrivateKey(block.Bytes); err == nil {
			return jwkOf(key)
		}
		if key, err := x509.ParseECPrivateKey(block.Bytes); err == nil {
			return jwkOf(key)
		}
	}
	return nil, errKeyKind
}

// jwkOf names a key by its thumbprint (RFC 7638), so that every replica gives it the same id.
func jwkOf(private any) (*jose.JSONWebKey, error) {
	key := &jose.JSONWebKey{Key: private, Use: "sig"}
	if elliptical, is := private.(*ecdsa.PrivateKey); is && elliptical.Curve == elliptic.P256() {
		key.Algorithm = string(jose.ES256)
	} else if _, is := private.(ed25519.PrivateKey); is {
		key.Algorithm = string(jose.EdDSA)
	} else {
		return nil, errKeyKind
	}
	thumbprint, err := key.Thumbprint(crypto.SHA256)
	key.KeyID = base64.RawURLEncoding.EncodeToString(thumbprint)
	return key, err
}
