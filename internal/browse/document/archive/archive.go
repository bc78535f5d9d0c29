// Package archive reads the ZIP files of XML parts that office documents and books are, within limits.
package archive

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"strings"

	"semantic-browser/internal/browse/document/markup"
	"semantic-browser/internal/limit"
	"semantic-browser/internal/page"
)

// MaxInflated bounds an archive once unpacked. A sheet of two million cells takes about 100 MiB.
const MaxInflated = 256 << 20

// memoryPerByte is what the tree and the HTML of a byte of markup take.
const memoryPerByte = 8

// encryptedFlag is the bit of a ZIP entry that says so.
const encryptedFlag = 1

// Archive is an open file. After its first failure every part reads as empty, and Err has the cause, so a converter
// checks once.
type Archive struct {
	ctx   context.Context
	files map[string]*zip.File
	// bytes and nodes are what may still be read. A part counts each time that it is.
	bytes, nodes int
	// repeated is the text that references have copied so far.
	repeated int
	err      error
}

// Open reads the directory of an archive.
func Open(ctx context.Context, data []byte) (*Archive, error) {
	reader, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // No name is ever used as a path.
		return nil, markup.ErrDamaged("its ZIP directory cannot be read", err)
	}
	archive := &Archive{ctx: ctx, files: map[string]*zip.File{}, bytes: MaxInflated, nodes: maxNodes}
	var (
		inflated    uint64
		markupBytes int64
	)
	for _, file := range reader.File {
		if file.Flags&encryptedFlag != 0 {
			return nil, markup.ErrEncrypted()
		}
		// The ZIP reader holds each entry to the size that it declares.
		if inflated += min(file.UncompressedSize64, MaxInflated+1); inflated > MaxInflated {
			return nil, errInflated()
		}
		name := key(file.Name)
		if archive.files[name] = file; strings.HasSuffix(name, "ml") { // XML and HTML
			markupBytes += int64(file.UncompressedSize64)
		}
	}
	return archive, limit.ReserveWork(ctx, memoryPerByte*markupBytes)
}

func errInflated() error {
	return page.Errorf(page.CodeTooLarge, "the file unpacks to more than the limit of %d MiB; split it", MaxInflated>>20)
}

// key evens out the ways in which programs spell a name.
func key(name string) string {
	if unescaped, err := url.PathUnescape(name); err == nil {
		name = unescaped
	}
	return strings.ToLower(path.Clean("/" + strings.ReplaceAll(name, `\`, "/")))
}

// Resolve returns the one name of the part that another refers to.
func Resolve(from, reference string) string {
	if !strings.HasPrefix(reference, "/") {
		reference = path.Dir(from) + "/" + reference
	}
	return key(reference)
}

// Err returns the first failure.
func (a *Archive) Err() error { return a.err }

// Fail records a failure, unless there is one already.
func (a *Archive) Fail(err error) {
	if a.err == nil {
		a.err = err
	}
}

// Repeat returns text that a reference copies, or "" once the copies would fill a page.
func (a *Archive) Repeat(text string) string {
	if a.repeated += len(text); a.repeated > page.MaxBytes {
		a.Fail(markup.ErrTooLarge())
		return ""
	}
	return text
}

// Stopped reports whether there is a failure, or the context has ended.
func (a *Archive) Stopped() bool {
	a.Fail(a.ctx.Err())
	return a.err != nil
}

// Has reports whether there is a part of that name.
func (a *Archive) Has(name string) bool { return a.files[key(name)] != nil }

// Bytes returns a part that must be there.
func (a *Archive) Bytes(name string) []byte {
	data, err := io.ReadAll(a.open(name))
	if err != nil {
		a.Fail(errUnpacking(name, err))
		return nil
	}
	return data
}

// open returns an empty reader after a failure. A reader of memory needs no closing.
func (a *Archive) open(name string) io.Reader {
	file := a.files[key(name)]
	if file == nil {
		a.Fail(markup.ErrDamaged(fmt.Sprintf("its part %.100q is missing", name), nil))
	} else if a.bytes -= int(file.UncompressedSize64); a.bytes < 0 {
		a.Fail(errInflated())
	}
	if a.Stopped() {
		return strings.NewReader("")
	}
	reader, err := file.Open()
	if err != nil {
		a.Fail(errUnpacking(name, err))
		return strings.NewReader("")
	}
	return reader
}

func errUnpacking(name string, cause error) error {
	return markup.ErrDamaged(fmt.Sprintf("its part %.100q cannot be unpacked", name), cause)
}
