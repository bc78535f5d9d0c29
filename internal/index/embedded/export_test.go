package embedded

import api "github.com/blevesearch/bleve_index_api"

// Outdate marks a collection as written in an older layout.
func (x *Index) Outdate(slug string) error {
	batch := api.NewBatch()
	batch.SetInternal([]byte(totalsKeys[0]), []byte(`{"layout":0,"commits":1000}`))
	return x.collections[slug].commit(batch)
}
