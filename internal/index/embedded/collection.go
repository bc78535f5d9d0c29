package embedded

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/blevesearch/bleve/v2/index/scorch"
	api "github.com/blevesearch/bleve_index_api"
	zap "github.com/blevesearch/zapx/v17"

	"semantic-browser/internal/index"
	"semantic-browser/internal/index/record"
)

func init() {
	// Scorch sizes the buffer of a batch by the documents of the last batch of any
	// collection. After one long page, a thousand segments would reserve gigabytes.
	zap.NewSegmentBufferAvgBytesPerDocFactor = 0
}

// totalsKeys are where a collection keeps its totals, among scorch's internal values.
// Each lane has its own share, so their commits may land in any order.
var totalsKeys = [index.Lanes]string{"totals", "totals of large pages"}

// totals are committed with every batch.
type totals struct {
	Layout  int `json:"layout"`
	Commits int `json:"commits"`
	// Length sums the lengths of the live documents, for BM25.
	Length int `json:"length"`
}

// collection is one generation of one collection.
type collection struct {
	path       string
	generation int
	engine     *scorch.Scorch
	lanes      [index.Lanes]lane
	vectors    matrices

	// sealing keeps two lanes from writing the seal's file at once.
	sealing sync.Mutex
	sealed  bool
}

// lane admits one write at a time.
type lane struct {
	sync.Mutex
	// unsaved is set while the last batch is in memory alone.
	unsaved bool
}

// write replaces the groups' keys in one commit, and returns once that is on disk.
func (c *collection) write(ctx context.Context, groups []record.Group) error {
	number := index.SmallLane
	if len(groups) > 0 {
		number = groups[0].Lane
	}
	lane := &c.lanes[number]
	lane.Lock()
	defer lane.Unlock()
	view, err := c.view()
	if err != nil {
		return err
	}
	defer view.close()

	batch, share := api.NewBatch(), view.shares[number]
	share.Layout, share.Commits = record.Layout, share.Commits+1
	for _, group := range groups {
		for old := range each(view.holders(fieldTag, keyTerm(group.Digest))) {
			batch.Delete(string(view.id(old)))
			view.read(old, func(held stored) { share.Length -= held.text.Len() })
		}
		for doc := range documentsOf(group) {
			if err := ctx.Err(); err != nil {
				return err
			}
			batch.Update(doc)
			share.Length += doc.length
		}
	}
	if needless := len(batch.IndexOps) == 0 && view.totals.Commits > 0 && !lane.unsaved; needless || view.err != nil {
		return view.err
	}
	encoded, err := json.Marshal(share)
	if err != nil {
		return err
	}
	batch.SetInternal([]byte(totalsKeys[number]), encoded)
	err = c.commit(batch)
	if lane.unsaved = err != nil; err != nil {
		return err
	}
	return c.stampSeal(view.totals.Commits + 1)
}
