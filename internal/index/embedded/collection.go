package embedded

import (
	"encoding/json"

	"github.com/blevesearch/bleve/v2/index/scorch"
	api "github.com/blevesearch/bleve_index_api"
	zap "github.com/blevesearch/zapx/v17"

	"semantic-browser/internal/index/record"
)

func init() {
	// Scorch sizes the buffer of a batch by the documents of the last batch of any
	// collection. After one long page, a thousand segments would reserve gigabytes.
	zap.NewSegmentBufferAvgBytesPerDocFactor = 0
}

// totalsKey is where a collection keeps its totals, among scorch's internal values.
const totalsKey = "totals"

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
	sealed     bool
	// unsaved is set while the last batch is in memory alone.
	unsaved bool
}

// write replaces the groups' keys in one commit, and returns once that is on disk.
func (c *collection) write(groups []record.Group) error {
	view, err := c.view()
	if err != nil {
		return err
	}
	defer view.close()

	batch := api.NewBatch()
	next := totals{Layout: record.Layout, Commits: view.totals.Commits + 1, Length: view.totals.Length}
	for _, group := range groups {
		for old := range each(view.holders(fieldTag, keyTerm(group.Digest))) {
			batch.Delete(string(view.id(old)))
			view.read(old, func(held stored) { next.Length -= held.text.Len() })
		}
		for _, doc := range documentsOf(group) {
			batch.Update(doc)
			next.Length += doc.length
		}
	}
	if view.err != nil || len(batch.IndexOps) == 0 && view.totals.Commits > 0 && !c.unsaved {
		return view.err
	}
	encoded, err := json.Marshal(next)
	if err != nil {
		return err
	}
	batch.SetInternal([]byte(totalsKey), encoded)
	if err := c.commit(batch); err != nil {
		return err
	}
	return c.stampSeal(next.Commits)
}
