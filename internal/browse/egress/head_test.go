package egress

import (
	"bufio"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func FuzzHead(f *testing.F) {
	f.Add("GET /100% HTTP/1.1\r\nHost: a\r\nPROXY-AUTHORIZATION: b\r\n\r\nbody")
	f.Add("\r\nHTTP/1.1 403 No\nConnection: keep-alive\nVia: " + strings.Repeat("a", 5000) + "\n\n")
	f.Fuzz(func(t *testing.T, message string) {
		read, err := readHead(bufio.NewReader(strings.NewReader(message)))
		if err != nil {
			return
		}
		again, err := readHead(bufio.NewReader(strings.NewReader(read.closing().String())))
		require.NoError(t, err)
		assert.Equal(t, read[0], again[0])
		assert.Equal(t, isProxysOwn(read), isProxysOwn(again))
		assert.Equal(t, "close", again.get("Connection"))
		assert.Empty(t, again.get("Proxy-Authorization"))
	})
}
