package embedded

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"syscall"

	"github.com/blevesearch/bleve/v2/index/scorch"
	segment "github.com/blevesearch/scorch_segment_api/v2"

	"semantic-browser/internal/index/record"
)

// A collection lives in a folder named "<slug>.<generation>". A folder without
// a seal is a draft that was never finished. The seal holds the number of
// commits, because scorch answers some damage by silently opening an older state.
const sealName = "seal"

var folderName = regexp.MustCompile(`^([a-z0-9_-]+)\.([0-9]{1,9})$`)

// mergePlan keeps the cost of a write flat as a collection grows.
var mergePlan = map[string]any{
	// Tiers go by bytes. By default they go by thousands of documents, and a
	// collection of fewer, long pages is rewritten whole after every batch.
	"FloorSegmentSize":     1,
	"FloorSegmentFileSize": 64 << 10,
	// A merge needs memory in proportion to the documents that it writes.
	"MaxSegmentSize": 250_000,
}

func (x *Index) newCollection(slug string, generation int) (*collection, error) {
	path := filepath.Join(x.dir, slug+"."+strconv.Itoa(generation))
	engine, err := scorch.NewScorch(scorch.Name, map[string]any{
		"path": path, "scorchMergePlanOptions": mergePlan,
		"unsafe_batch": true, "asyncErrorCallbackName": faultHandler, // commit waits for the disk
	}, x.queue)
	if err != nil {
		return nil, err
	}
	return &collection{path: path, generation: generation, engine: engine.(*scorch.Scorch)}, nil
}

// create starts a draft of the slug's next generation.
func (x *Index) create(slug string) (*collection, error) {
	generation := 1
	if current := x.collections[slug]; current != nil {
		generation = current.generation + 1
	}
	draft, err := x.newCollection(slug, generation)
	if err != nil {
		return nil, err
	}
	if err := os.RemoveAll(draft.path); err != nil {
		return nil, err
	}
	if err := draft.engine.Open(); err != nil {
		return nil, err
	}
	if err := draft.write(context.Background(), nil); err != nil {
		return nil, errors.Join(err, draft.discard())
	}
	return draft, nil
}

// load opens the newest sealed generation of each collection, and removes all others.
func (x *Index) load() error {
	entries, err := os.ReadDir(x.dir)
	if err != nil {
		return fmt.Errorf("list the index folder: %w", err)
	}
	type folder struct {
		name, slug string
		generation int
	}
	var folders []folder
	for _, entry := range entries {
		if parts := folderName.FindStringSubmatch(entry.Name()); parts != nil {
			generation, _ := strconv.Atoi(parts[2]) // The pattern admits only numbers.
			folders = append(folders, folder{entry.Name(), parts[1], generation})
		}
	}
	slices.SortFunc(folders, func(a, b folder) int { return b.generation - a.generation })

	settled := map[string]bool{}
	for _, found := range folders {
		path := filepath.Join(x.dir, found.name)
		seal, err := os.ReadFile(filepath.Join(path, sealName))
		if err == nil && !settled[found.slug] {
			settled[found.slug] = true
			if err = x.reopen(found.slug, found.generation, seal); err == nil {
				continue
			}
		}
		if isNotDamage(err) {
			return fmt.Errorf("open the index in %s: %w", path, err)
		}
		if err := os.RemoveAll(path); err != nil {
			return fmt.Errorf("discard the index in %s: %w", path, err)
		}
	}
	return nil
}

// isNotDamage reports a failure of the machine, which rebuilding would not mend.
func isNotDamage(err error) bool {
	return slices.ContainsFunc(
		[]error{fs.ErrPermission, syscall.EMFILE, syscall.ENFILE, syscall.ENOSPC, syscall.ENOMEM, syscall.EROFS},
		func(cause error) bool { return errors.Is(err, cause) })
}

func (x *Index) reopen(slug string, generation int, seal []byte) (err error) {
	found, err := x.newCollection(slug, generation)
	if err != nil {
		return err
	}
	// Damaged files are mapped into memory and trusted, so reading them may fault.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("unreadable: %v", fault)
		}
	}()
	if err := found.engine.OpenMeta(); err != nil {
		return err
	}
	if err := found.verify(seal); err != nil {
		return errors.Join(err, found.engine.Close())
	}
	if err := found.engine.Open(); err != nil {
		return err
	}
	found.sealed = true
	x.collections[slug] = found
	return nil
}

func (c *collection) verify(seal []byte) error {
	view, err := c.view()
	if err != nil {
		return err
	}
	defer view.close()
	commits, _ := strconv.Atoi(string(seal)) // A seal cut short by a crash claims nothing.
	if view.totals.Layout != record.Layout || view.totals.Commits < commits {
		return fmt.Errorf("layout %d with %d of %d commits", view.totals.Layout, view.totals.Commits, commits)
	}
	for _, part := range view.parts {
		if file, onDisk := part.Segment.(segment.PersistedSegment); onDisk {
			if err := verifyChecksum(file.Path()); err != nil {
				return err
			}
		}
	}
	return nil
}

// verifyChecksum checks the CRC that ends a segment file, which scorch writes but never reads.
func verifyChecksum(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	reader, sum := bufio.NewReader(file), crc32.NewIEEE()
	var want uint32
	_, err = io.CopyN(sum, reader, info.Size()-crc32.Size)
	if err := cmp.Or(err, binary.Read(reader, binary.BigEndian, &want)); err != nil {
		return err
	}
	if sum.Sum32() != want {
		return fmt.Errorf("%s fails its checksum", path)
	}
	return nil
}

// seal marks a draft as finished. It needs no sync: a collection whose seal is
// lost with the power is Missing, and so is rebuilt.
func (c *collection) seal() error {
	c.sealed = true
	return c.stampSeal(0)
}

func (c *collection) stampSeal(commits int) error {
	c.sealing.Lock()
	defer c.sealing.Unlock()
	if !c.sealed {
		return nil
	}
	return os.WriteFile(filepath.Join(c.path, sealName), []byte(strconv.Itoa(commits)), 0o600)
}

// discard closes and removes the collection. Searches that have begun keep their files.
func (c *collection) discard() error {
	return errors.Join(c.engine.Close(), os.RemoveAll(c.path))
}
