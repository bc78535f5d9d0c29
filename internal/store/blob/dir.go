package blob

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"
)

// abandonedAfter is far longer than any write, so a draft of that age belongs
// to a process that died.
const abandonedAfter = time.Hour

type dir struct{ root, drafts string }

// OpenDir returns a bucket in a folder, which it creates if need be.
func OpenDir(root string) (Bucket, error) {
	d := dir{root: root, drafts: filepath.Join(root, "drafts")}
	if err := os.MkdirAll(d.drafts, 0o700); err != nil {
		return nil, err
	}
	drafts, err := os.ReadDir(d.drafts)
	for _, draft := range drafts {
		if info, err := draft.Info(); err == nil && time.Since(info.ModTime()) > abandonedAfter {
			_ = os.Remove(filepath.Join(d.drafts, draft.Name())) // the next start tries again
		}
	}
	return d, err
}

func (d dir) path(key string) string { return filepath.Join(d.root, filepath.FromSlash(key)) }

func (d dir) Put(_ context.Context, key string, data []byte) error {
	draft, err := os.CreateTemp(d.drafts, "")
	if err != nil {
		return err
	}
	_, err = draft.Write(data)
	folder := filepath.Dir(d.path(key))
	if err = errors.Join(err, draft.Sync(), draft.Close(), makeFolder(folder)); err == nil {
		err = os.Rename(draft.Name(), d.path(key))
	}
	if err != nil {
		return errors.Join(err, os.Remove(draft.Name()))
	}
	return syncFolder(folder)
}

func (d dir) Get(ctx context.Context, key string) ([]byte, error) {
	data, err := os.ReadFile(d.path(key))
	if errors.Is(err, fs.ErrNotExist) {
		// A volume that is not mounted has lost nothing.
		return nil, cmp.Or(d.Ping(ctx), ErrNotFound)
	}
	return data, err
}

func (d dir) Delete(_ context.Context, key string) error {
	if err := os.Remove(d.path(key)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (d dir) Ping(context.Context) error {
	_, err := os.Stat(d.drafts)
	return err
}

// makeFolder creates a folder and its parents so that they survive a power cut.
func makeFolder(folder string) error {
	if _, err := os.Stat(folder); err == nil {
		return nil
	}
	if err := makeFolder(filepath.Dir(folder)); err != nil {
		return err
	}
	if err := os.Mkdir(folder, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return syncFolder(filepath.Dir(folder))
}

func syncFolder(folder string) error {
	if runtime.GOOS == "windows" {
		return nil // NTFS journals renames, and cannot sync a folder
	}
	file, err := os.Open(folder)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
