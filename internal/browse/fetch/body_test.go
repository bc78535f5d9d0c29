package fetch_test

import (
	"compress/flate"
	"compress/zlib"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/browse/fetch"
	"semantic-browser/internal/page"
)

func packedBy(text string, open func(io.Writer) io.WriteCloser) string {
	var packed strings.Builder
	writer := open(&packed)
	_, _ = io.WriteString(writer, text)
	writer.Close()
	return packed.String()
}

func asZlib(to io.Writer) io.WriteCloser   { return zlib.NewWriter(to) }
func asBrotli(to io.Writer) io.WriteCloser { return brotli.NewWriterLevel(to, 2) }

func asFlate(to io.Writer) io.WriteCloser {
	writer, _ := flate.NewWriter(to, flate.BestSpeed)
	return writer
}

func asZstd(to io.Writer) io.WriteCloser {
	writer, _ := zstd.NewWriter(to)
	return writer
}

// coded answers every request with a body, and a Content-Encoding header for each line of codings.
type coded struct{ codings, body string }

func (c coded) RoundTrip(*http.Request) (*http.Response, error) {
	header := http.Header{"Content-Type": {"text/html"}, "Content-Encoding": strings.Split(c.codings, "\n")}
	return &http.Response{StatusCode: http.StatusOK, Header: header, ContentLength: -1, Body: io.NopCloser(strings.NewReader(c.body))}, nil
}

func (c coded) get(t testing.TB, limit int) (fetch.File, error) {
	return fetch.New(c, "").Get(t.Context(), page.Visit{URL: "http://site.test/"}, limit)
}

var tides = strings.Repeat("<p>The tide comes in at Oban, and goes out again.", 100)

func packings(text string) map[string]coded {
	return map[string]coded{
		"Gzip":       {"GZIP", gzipped(text)},
		"Deflate":    {"deflate", packedBy(text, asZlib)},
		"RawDeflate": {"deflate", packedBy(text, asFlate)},
		"Brotli":     {"br", packedBy(text, asBrotli)},
		"Zstd":       {"zstd", packedBy(text, asZstd)},
		"Twice":      {"gzip, gzip", gzipped(gzipped(text))},
		"Stacked":    {"br,identity , zstd\ngzip", gzipped(packedBy(packedBy(text, asBrotli), asZstd))},
	}
}

func TestCodings(t *testing.T) {
	bombs := packings(strings.Repeat(" ", 2<<20))
	for name, reply := range packings(tides) {
		t.Run(name, func(t *testing.T) {
			file, err := reply.get(t, 1<<20)
			require.NoError(t, err)
			assert.Equal(t, tides, string(file.Data))

			_, err = coded{reply.codings, reply.body[:len(reply.body)/2]}.get(t, 1<<20)
			assert.Equal(t, page.CodeTargetUnreachable, page.CodeOf(err), "half a reply")

			file, err = coded{reply.codings, ""}.get(t, 1<<20)
			require.NoError(t, err)
			assert.Empty(t, file.Data)

			file, err = bombs[name].get(t, 1000)
			require.NoError(t, err)
			assert.Len(t, file.Data, 1000)
			assert.True(t, file.Cut)
		})
	}
	t.Run("NoCoding", func(t *testing.T) {
		file, err := coded{"UTF-8", tides}.get(t, 1<<20)
		require.NoError(t, err)
		assert.Equal(t, tides, string(file.Data))
	})
}

func TestCodingsFail(t *testing.T) {
	for name, test := range map[string]struct {
		reply coded
		want  page.Code
	}{
		"Unreadable":     {coded{"compress", tides}, page.CodeUnsupportedContent},
		"TooMany":        {coded{strings.Repeat("gzip,", 5), tides}, page.CodeUnsupportedContent},
		"NotAsLabelled":  {coded{"br", tides}, page.CodeTargetUnreachable},
		"EndlessNothing": {coded{"gzip, gzip", gzipped(strings.Repeat(gzipped(""), 100_000))}, page.CodeTooLarge},
		"HugeZstdWindow": {coded{"zstd", "\x28\xb5\x2f\xfd\x00\x90\x09\x00\x00a"}, page.CodeTargetUnreachable},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := test.reply.get(t, 1000)
			assert.Equal(t, test.want, page.CodeOf(err), "%v", err)
		})
	}
}

func FuzzCodings(f *testing.F) {
	for _, reply := range packings(tides) {
		f.Add(reply.codings, reply.body)
	}
	f.Fuzz(func(t *testing.T, codings, body string) {
		file, err := coded{codings, body}.get(t, 1000)
		assert.NotEqual(t, page.CodeInternal, page.CodeOf(err))
		assert.LessOrEqual(t, len(file.Data), 1000)
	})
}
