package fetch

import (
	"bufio"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"

	"semantic-browser/internal/limit"
	"semantic-browser/internal/page"
)

const (
	// maxCodings allows for a site and its proxies that each compress. Every one holds a window of up to 16 MiB.
	maxCodings = 4
	// maxZstdWindow is the most that HTTP allows (RFC 9659).
	maxZstdWindow = 8 << 20
	// codingSlack is far more than a decoder reads ahead of what it has given out.
	codingSlack = 1 << 20
)

// decoders has HTTP's content codings. A nil one is not read.
var decoders = map[string]func(*bufio.Reader) (io.Reader, error){
	"gzip": gunzip, "x-gzip": gunzip, "deflate": inflate, "br": unbrotli, "zstd": unzstd,
	"compress": nil, "x-compress": nil, "dcb": nil, "dcz": nil, "aes128gcm": nil,
}

// readBody returns at most so many bytes, counted after decompression. With an
// error it returns what had arrived.
func readBody(response *http.Response, most int) ([]byte, error) {
	codings, err := codingsOf(response.Header)
	if err != nil {
		return nil, err
	}
	body, size := io.Reader(response.Body), response.ContentLength
	for _, coding := range slices.Backward(codings) {
		// Each layer has a limit, since an inner one can be endless and still unpack to nothing.
		packed := bufio.NewReader(&layer{from: body, left: 2*most + codingSlack})
		if _, err := packed.Peek(1); errors.Is(err, io.EOF) { // Some servers label an empty body as compressed.
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		if body, err = decoders[coding](packed); err != nil {
			return nil, err
		}
		size = -1
	}
	return limit.ReadAll(response.Request.Context(), body, size, most)
}

// codingsOf lists a body's codings in the order that they were applied. As
// browsers do, it ignores a word that is none, such as a charset's name.
func codingsOf(header http.Header) (codings []string, err error) {
	for coding := range strings.SplitSeq(strings.ToLower(strings.Join(header.Values("Content-Encoding"), ",")), ",") {
		coding = strings.TrimSpace(coding)
		switch decoder, known := decoders[coding]; {
		case !known:
		case decoder == nil:
			return nil, page.Errorf(page.CodeUnsupportedContent, "the site sent the coding %s unasked, which cannot be read; tell its owner", coding)
		case len(codings) == maxCodings:
			return nil, page.Errorf(page.CodeUnsupportedContent, "the site compressed its reply more than %d times over; tell its owner", maxCodings)
		default:
			codings = append(codings, coding)
		}
	}
	return codings, nil
}

func gunzip(packed *bufio.Reader) (io.Reader, error) { return gzip.NewReader(packed) }

func unbrotli(packed *bufio.Reader) (io.Reader, error) { return brotli.NewReader(packed), nil }

// unzstd starts no goroutine, so its decoder needs no Close.
func unzstd(packed *bufio.Reader) (io.Reader, error) {
	return zstd.NewReader(packed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
}

// inflate also takes a stream without zlib's header (RFC 1950), as some servers send it.
func inflate(packed *bufio.Reader) (io.Reader, error) {
	if head, _ := packed.Peek(2); len(head) == 2 && head[0]&0x8f == 8 && (int(head[0])<<8|int(head[1]))%31 == 0 {
		return zlib.NewReader(packed)
	}
	return flate.NewReader(packed), nil
}

// layer is compressed data, which fails when it goes on for too long.
type layer struct {
	from io.Reader
	left int
}

func (l *layer) Read(p []byte) (int, error) {
	if l.left <= 0 {
		return 0, page.Errorf(page.CodeTooLarge, "the reply's compressed data is far larger than what it holds; tell the site's owner")
	}
	n, err := l.from.Read(p)
	l.left -= n
	return n, err
}
