package embedded

import (
	"github.com/RoaringBitmap/roaring/v2"
	segment "github.com/blevesearch/scorch_segment_api/v2"

	"semantic-browser/internal/index"
	"semantic-browser/internal/index/record"
)

// facets counts the matches under each value of the fields. It reads the
// postings that filters use, so facets add nothing to the cost of a write.
func (v *view) facets(fields []record.Field, matches *roaring.Bitmap) map[record.Field][]index.FacetCount {
	facets := map[record.Field][]index.FacetCount{}
	for _, field := range fields {
		counts := map[string]int{}
		for part, dictionary := range v.dictionaries(fieldTag) {
			local := roaring.AddOffset64(matches, -int64(part.first))
			local.RemoveRange(part.Count(), uint64(v.size))
			if !local.IsEmpty() {
				v.countValues(dictionary, field, local, counts)
			}
		}
		facets[field] = record.TopValues(counts)
	}
	return facets
}

func (v *view) countValues(dictionary segment.TermDictionary, field record.Field, matches *roaring.Bitmap, counts map[string]int) {
	first, beyond := []byte(tagTerm(record.Tag{Field: field})), []byte(tagTerm(record.Tag{Field: field}))
	beyond[len(beyond)-1]++
	var list segment.PostingsList
	for terms := dictionary.AutomatonIterator(nil, first, beyond); ; {
		entry, err := terms.Next()
		if !v.ok(err) || entry == nil {
			return
		}
		if list, err = dictionary.PostingsList([]byte(entry.Term), nil, list); !v.ok(err) {
			return
		}
		if count := bitmapOf(list).AndCardinality(matches); count > 0 {
			counts[entry.Term[len(first):]] += int(count)
		}
	}
}
