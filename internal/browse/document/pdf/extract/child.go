package extract

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"time"

	"semantic-browser/internal/page"
)

const (
	// childTimeout is several times what a book of a thousand pages takes, or one page's OCR.
	childTimeout = 2 * time.Minute
	// childMemory is address space. Tesseract needs about a third of it for the largest picture that we give it.
	childMemory = 2 << 30
	// maxOutputBytes bounds what is parsed of a child's output. The largest is pdftops's, which holds the pictures.
	maxOutputBytes = 512 << 20
	// maxComplaintBytes holds a child's first errors; a damaged file can cause millions.
	maxComplaintBytes = 4 << 10
)

// slots keep a burst of files from starting more processes than there are cores.
var slots = make(chan struct{}, runtime.GOMAXPROCS(0))

// ErrNotInstalled is the cause of the error for a program that is not on the PATH.
var ErrNotInstalled = exec.ErrNotFound

// failure is a child's exit with an error.
type failure struct {
	program    string
	exit       error
	complaints string
}

func (f *failure) Error() string { return fmt.Sprintf("%s: %v: %s", f.program, f.exit, f.complaints) }

// run gives input to a program and its output to parse, and returns its complaints. The program ends with ctx.
func run(ctx context.Context, input []byte, parse func(io.Reader), program string, args ...string) (string, error) {
	select {
	case slots <- struct{}{}:
		defer func() { <-slots }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	ctx, stop := context.WithTimeout(ctx, childTimeout)
	defer stop()

	var complaints headWriter
	command := exec.CommandContext(ctx, program, args...)
	// Tesseract's threads cost more than they save, and the server's secrets are not for a child.
	command.Env = []string{"OMP_THREAD_LIMIT=1"}
	for _, name := range []string{"HOME", "LD_LIBRARY_PATH", "TESSDATA_PREFIX"} {
		if value, set := os.LookupEnv(name); set {
			command.Env = append(command.Env, name+"="+value)
		}
	}
	// The child gets no input until its limits are set.
	gate := &gatedReader{Reader: bytes.NewReader(input), open: make(chan struct{})}
	command.Stdin, command.Stderr = gate, &complaints
	output, err := command.StdoutPipe()
	if err != nil {
		return "", fmt.Errorf("start %s: %w", program, err)
	}
	// Linux ends a child when the thread that started it ends.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := startLimited(command); err != nil {
		return "", startError(program, err)
	}
	close(gate.open)
	limited := &io.LimitedReader{R: output, N: maxOutputBytes}
	parse(limited)
	if _, _ = io.Copy(io.Discard, limited); limited.N == 0 {
		stop()
	}
	switch err := command.Wait(); {
	case limited.N == 0:
		return "", page.Errorf(page.CodeTooLarge, "the file unpacks to over %d MiB; split it", maxOutputBytes>>20)
	case err == nil:
		return string(complaints), nil
	case ctx.Err() != nil:
		return "", ctx.Err()
	default:
		return string(complaints), &failure{program, err, string(complaints)}
	}
}

// output runs a program and returns what it wrote.
func output(ctx context.Context, input []byte, program string, args ...string) ([]byte, error) {
	var written []byte
	_, err := run(ctx, input, func(r io.Reader) { written, _ = io.ReadAll(r) }, program, args...)
	return written, err
}

func startError(program string, err error) error {
	if !errors.Is(err, ErrNotInstalled) {
		return fmt.Errorf("start %s: %w", program, err)
	}
	task, install := "a PDF", "poppler-utils"
	if program == tesseract {
		task, install = "a scan or a picture", "tesseract-ocr"
	}
	return page.Errorf(page.CodeUnsupportedContent, "reading %s needs %s, which is not on the server's PATH; install %s",
		task, program, install).Because(err)
}

// gatedReader gives nothing until open is closed.
type gatedReader struct {
	io.Reader
	open chan struct{}
}

func (r *gatedReader) Read(data []byte) (int, error) {
	<-r.open
	return r.Reader.Read(data)
}

// headWriter keeps the first maxComplaintBytes of what it is given.
type headWriter []byte

func (w *headWriter) Write(data []byte) (int, error) {
	*w = append(*w, data[:min(len(data), maxComplaintBytes-len(*w))]...)
	return len(data), nil
}
