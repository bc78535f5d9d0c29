package egress

import (
	"bytes"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
)

// FuzzReadSOCKSRequest holds that only a whole request yields a destination.
func FuzzReadSOCKSRequest(f *testing.F) {
	f.Add([]byte("\x05\x01\x00\x05\x01\x00\x03\x04host\x00\x50"))
	f.Add([]byte("\x05\x01\x00\x05\x01\x00\x01\x7f\x00\x00\x01\x00"))
	f.Add([]byte("GET / HTTP/1.1\r\n\r\n"))
	read := func(data []byte) (unread int, err error) {
		in := bytes.NewReader(data)
		_, err = readSOCKSRequest(struct {
			io.Reader
			io.Writer
		}{in, io.Discard})
		return in.Len(), err
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if unread, err := read(data); err == nil {
			_, err = read(data[:len(data)-unread-1])
			assert.Error(t, err)
		}
	})
}
