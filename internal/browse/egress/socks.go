package egress

import (
	"encoding/binary"
	"errors"
	"io"
	"net/netip"
)

// The part of SOCKS5 (RFC 1928) that a browser uses: CONNECT, without authentication.
const (
	socksVersion = 5
	socksNoAuth  = 0
	socksConnect = 1

	socksIPv4 = 1
	socksName = 3
	socksIPv6 = 4

	socksSucceeded = 0
	socksFailed    = 1
)

var errNotSOCKS = errors.New("not a SOCKS5 CONNECT request")

// readSOCKSRequest answers a client's greeting, and reads where it wants to go.
func readSOCKSRequest(client io.ReadWriter) (destination, error) {
	in := socksReader{from: client}
	if in.bytes(1)[0] != socksVersion {
		return destination{}, errNotSOCKS
	}
	in.counted() // The methods on offer.
	if _, err := client.Write([]byte{socksVersion, socksNoAuth}); err != nil {
		return destination{}, err
	}
	header := in.bytes(4)
	if header[0] != socksVersion || header[1] != socksConnect {
		return destination{}, errNotSOCKS
	}
	var host string
	switch header[3] {
	case socksName:
		host = string(in.counted())
	case socksIPv4:
		host = netip.AddrFrom4([4]byte(in.bytes(4))).String()
	case socksIPv6:
		host = netip.AddrFrom16([16]byte(in.bytes(16))).String()
	default:
		return destination{}, errNotSOCKS
	}
	port := binary.BigEndian.Uint16(in.bytes(2))
	return destination{canonicalHost(host), port}, in.err
}

func writeSOCKSReply(client io.Writer, status byte) error {
	_, err := client.Write([]byte{socksVersion, status, 0, socksIPv4, 0, 0, 0, 0, 0, 0})
	return err
}

// socksReader reads zeros after its first error.
type socksReader struct {
	from io.Reader
	err  error
}

func (r *socksReader) bytes(n int) []byte {
	data := make([]byte, n)
	if r.err == nil {
		_, r.err = io.ReadFull(r.from, data)
	}
	return data
}

func (r *socksReader) counted() []byte { return r.bytes(int(r.bytes(1)[0])) }
