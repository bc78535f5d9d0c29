package model

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"semantic-browser/internal/model/encoder"
)

const (
	// lockPoll is how often a pull looks whether another has finished.
	lockPoll = 200 * time.Millisecond
	// maxResumes ends a download from a hub that keeps breaking off. The next pull goes on from there.
	maxResumes = 20
)

// Progress is told how many of a model's bytes are there.
type Progress func(done, total int64)

// Pull downloads a model into dir, unless it is there and sound. It goes on
// where an earlier Pull stopped, and no file gets its name until it is whole.
func (h Hub) Pull(ctx context.Context, dir, name string, progress Progress) error {
	s := locate(dir, name)
	if err := s.verify(); err == nil || !s.onHub {
		return err
	}
	if err := h.install(ctx, s, progress); err != nil {
		return fmt.Errorf("pull %s: %w", s.name, err)
	}
	return s.verify()
}

// verify checks a pinned model by its sums, and any other by loading it.
func (s source) verify() error {
	r, isPinned := s.pinned()
	if !isPinned {
		_, err := s.load()
		return err
	}
	if err := s.check(); err != nil {
		return err
	}
	for _, file := range r.files {
		if err := file.verify(s.path(file.name)); err != nil {
			return s.fault(file.name, err)
		}
	}
	return nil
}

func (s source) pinned() (release, bool) {
	r, ok := pinned[s.name]
	return r, ok && s.onHub
}

func (h Hub) install(ctx context.Context, s source, progress Progress) (err error) {
	r, isPinned := s.pinned()
	if !isPinned {
		if r, err = h.latest(ctx, s.name); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(s.folder, 0o755); err != nil {
		return err
	}
	lock := flock.New(s.path(".lock"))
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return err
	}
	defer lock.Close()

	var done, total int64
	for _, file := range r.files {
		total += max(file.size, 0)
	}
	for _, file := range r.files {
		d := download{
			hubFile: file, path: s.path(file.name),
			report: func(size int64) { progress(done+size, max(total, done+size)) },
			request: func(offset int64) (*http.Response, error) {
				return h.request(ctx, http.MethodGet, s.name, r.commit, file.name, offset)
			},
		}
		if err := d.run(); err != nil {
			return fmt.Errorf("%s: %w", file.name, err)
		}
		done += max(file.size, 0)
		if file.name == configFile { // A model that cannot be run is refused before its weights.
			if _, err := parse(s, configFile, encoder.ParseConfig); err != nil {
				return err
			}
		}
	}
	return nil
}

// verify checks the file at path against all that is known of it.
func (f hubFile) verify(path string) error {
	sum := sha256.New()
	size, err := copyFile(sum, path)
	switch got := hex.EncodeToString(sum.Sum(nil)); {
	case err != nil:
		return err
	case f.size >= 0 && size != f.size:
		return fmt.Errorf("it has %d bytes, and should have %d", size, f.size)
	case f.sha256 != "" && got != f.sha256:
		return fmt.Errorf("its SHA-256 is %s, and should be %s", got, f.sha256)
	}
	return nil
}

// download brings one file.
type download struct {
	hubFile
	path    string
	request func(offset int64) (*http.Response, error)
	report  func(size int64)
}

func (d download) run() error {
	canVerify := d.sha256 != ""
	if canVerify && d.verify(d.path) == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(d.path), 0o755); err != nil {
		return err
	}
	partial := d.path + ".partial"
	// What an earlier pull left may be damaged, or of another release. Only a sum can tell.
	if _, err := os.Stat(partial); err == nil && canVerify {
		if err := d.complete(partial); err != nil {
			return err
		}
		if d.verify(partial) == nil {
			return os.Rename(partial, d.path)
		}
	}
	if err := os.RemoveAll(partial); err != nil {
		return err
	}
	if err := d.complete(partial); err != nil {
		return err
	}
	if err := d.verify(partial); err != nil {
		return errors.Join(err, os.Remove(partial))
	}
	return os.Rename(partial, d.path)
}

// complete appends the rest to a partial file. It asks again as long as each try gets further.
func (d download) complete(partial string) (err error) {
	file, err := os.OpenFile(partial, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o644)
	if err != nil {
		return err
	}
	defer file.Close()
	w := &progressWriter{file: file, report: d.report}
	if w.size, err = file.Seek(0, io.SeekEnd); err != nil {
		return err
	}
	for resumes := 0; d.size < 0 || w.size < d.size; resumes++ {
		before := w.size
		err := d.appendRest(w)
		if err == nil {
			break
		}
		if w.size <= before || resumes == maxResumes {
			return err
		}
	}
	return file.Sync()
}

func (d download) appendRest(w *progressWriter) error {
	response, err := d.request(w.size)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusPartialContent {
		w.size = 0
		if err := w.file.Truncate(0); err != nil {
			return err
		}
	}
	var body io.Reader = response.Body
	if d.size >= 0 {
		body = io.LimitReader(body, d.size-w.size)
	}
	if _, err := io.Copy(w, body); err != nil {
		return fmt.Errorf("the download broke off, and the next pull goes on from there: %w", err)
	}
	return nil
}

type progressWriter struct {
	file   *os.File
	size   int64
	report func(size int64)
}

func (w *progressWriter) Write(p []byte) (int, error) {
	n, err := w.file.Write(p)
	w.size += int64(n)
	w.report(w.size)
	return n, err
}
