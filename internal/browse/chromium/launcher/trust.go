package launcher

import (
	"context"
	"crypto/sha1" //nolint:gosec // NSS names the certificate that it trusts by this hash.
	"crypto/x509"
	"database/sql"
	"encoding/asn1"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	_ "modernc.org/sqlite" // the "sqlite" driver
)

// Chromium on Linux takes more authorities only from the NSS database in its
// home folder. That is an SQLite table with a row for each PKCS #11 object and
// a column for each attribute. Writing it here spares every host NSS's tools.
// No switch will do: those that exist turn the checks of names and dates off too.
const (
	ckaClass           = 0x0
	ckaToken           = 0x1
	ckaPrivate         = 0x2
	ckaLabel           = 0x3
	ckaValue           = 0x11
	ckaCertificateType = 0x80
	ckaIssuer          = 0x81
	ckaSerialNumber    = 0x82
	ckaSubject         = 0x101
	ckaID              = 0x102
	ckaServerAuth      = 0xce536358
	ckaClientAuth      = 0xce536359
	ckaCodeSigning     = 0xce53635a
	ckaEmailProtection = 0xce53635b
	ckaStepUpApproved  = 0xce536360
	ckaCertificateSHA1 = 0xce5363b4

	ckoCertificate = 0x1
	ckoTrust       = 0xce534353
	ckcX509        = 0x0

	cktTrusted          = 0xce534351
	cktTrustedDelegator = 0xce534352
	cktMustVerify       = 0xce534353
)

// nssAttributes are the ranges of what NSS may ask of a certificate or its trust. It fails if a column is missing.
var nssAttributes = [][2]uint32{{0x0, 0x12}, {0x80, 0x90}, {0x100, 0x102}, {0x170, 0x172}, {0xce534351, 0xce534378}, {0xce536351, 0xce536360}, {0xce5363b4, 0xce5363b5}}

type nssObject map[uint32][]byte

// trust writes the database, and returns the variables that lead a browser to it.
func (p *profile) trust(ctx context.Context, authorities []*x509.Certificate) ([]string, error) {
	if len(authorities) == 0 {
		return nil, nil
	}
	dir := filepath.Join(p.dir, ".pki", "nssdb")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	var objects []nssObject
	for _, authority := range authorities {
		objects = append(objects, objectsOf(authority)...)
	}
	return []string{"HOME=" + p.dir}, writeNSS(ctx, filepath.Join(dir, "cert9.db"), objects)
}

// objectsOf returns a certificate, and the trust in it to vouch for servers alone.
func objectsOf(certificate *x509.Certificate) []nssObject {
	number := func(value uint32) []byte { return binary.BigEndian.AppendUint32(nil, value) }
	yes, no := []byte{1}, []byte{0}
	serial, _ := asn1.Marshal(certificate.SerialNumber) // It was read from ASN.1.
	hash := sha1.Sum(certificate.Raw)                   //nolint:gosec // See the import.
	label := fmt.Appendf(nil, "%x", hash)
	trust := uint32(cktTrustedDelegator)
	if !certificate.IsCA && certificate.Version >= 3 { // A server's own vouches for no other.
		trust = cktTrusted
	}
	return []nssObject{{
		ckaClass: number(ckoCertificate), ckaToken: yes, ckaPrivate: no, ckaLabel: label, ckaIssuer: certificate.RawIssuer, ckaSerialNumber: serial,
		ckaCertificateType: number(ckcX509), ckaValue: certificate.Raw, ckaSubject: certificate.RawSubject, ckaID: hash[:],
	}, {
		ckaClass: number(ckoTrust), ckaToken: yes, ckaPrivate: no, ckaLabel: label, ckaIssuer: certificate.RawIssuer, ckaSerialNumber: serial,
		ckaCertificateSHA1: hash[:], ckaServerAuth: number(trust), ckaStepUpApproved: no,
		ckaClientAuth: number(cktMustVerify), ckaCodeSigning: number(cktMustVerify), ckaEmailProtection: number(cktMustVerify),
	}}
}

func writeNSS(ctx context.Context, path string, objects []nssObject) (err error) {
	db, err := sql.Open("sqlite", path+"?_pragma=synchronous(off)") // It lasts no longer than its browser.
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	var attributes []uint32
	columns := []string{"id PRIMARY KEY"}
	for _, span := range nssAttributes {
		for attribute := span[0]; attribute <= span[1]; attribute++ {
			attributes, columns = append(attributes, attribute), append(columns, fmt.Sprintf("a%x", attribute))
		}
	}
	if _, err := db.ExecContext(ctx, "CREATE TABLE nssPublic ("+strings.Join(columns, ",")+")"); err != nil {
		return err
	}
	for i, object := range objects {
		row := make([]any, len(columns))
		row[0] = i + 1
		for attribute, value := range object {
			row[1+slices.Index(attributes, attribute)] = value
		}
		if _, err := db.ExecContext(ctx, "INSERT INTO nssPublic VALUES (?"+strings.Repeat(",?", len(attributes))+")", row...); err != nil {
			return err
		}
	}
	return nil
}
