package embedded

import (
	"errors"
	"sync"
	"time"

	"github.com/blevesearch/bleve/v2/index/scorch"
	api "github.com/blevesearch/bleve_index_api"
)

// faultHandler is the name under which scorch finds onFault.
const faultHandler = "semantic-browser"

// faultPause keeps scorch, which retries at once, from spending a core on a full disk.
const faultPause = 250 * time.Millisecond

// committing maps the channel of each commit that waits for the disk to its collection's path.
var committing sync.Map

func init() { scorch.RegistryAsyncErrorCallbacks[faultHandler] = onFault }

func onFault(err error, path string) {
	fault, _ := errors.AsType[*scorch.ScorchError](err)
	if fault != nil && fault.Source == "persister" && fault.ErrType != scorch.ErrCleanup {
		for outcome, waitingFor := range committing.Range {
			if waitingFor == path {
				settle(outcome.(chan error), err)
			}
		}
	}
	time.Sleep(faultPause)
}

func settle(outcome chan error, err error) {
	select {
	case outcome <- err:
	default:
	}
}

// commit returns once a batch is on disk. Scorch could do the waiting, but if the
// disk fails it closes a segment that it goes on serving, and the next read panics.
func (c *collection) commit(batch *api.Batch) error {
	outcome := make(chan error, 1)
	committing.Store(outcome, c.path)
	defer committing.Delete(outcome)
	batch.SetPersistedCallback(func(err error) { settle(outcome, err) })
	if err := c.engine.Batch(batch); err != nil {
		return err
	}
	return <-outcome
}
