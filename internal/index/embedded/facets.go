package embedded

import (
	"github.com/RoaringBitmap/roaring/v2"

	"semantic-browser/internal/index"
	"semantic-browser/internal/index/record"
)

// facets counts the matches under each value of the fields. It reads the
// postings that filters use, so facets add nothing to the cost of a write.
func (v *view) facets(fields []record.Field, matches *roaring.Bitmap) map[record.Field][]index.FacetCount {
	facets := map[record.Field][]index.FacetCount{}
	for _, field := range fields {
		counts, prefix := map[string]int{}, tagTerm(record.Tag{Field: field})
		for part, dictionary := range v.dictionaries(fieldTag) {
			local := roaring.AddOffset64(matches, -int64(part.first))
			local.RemoveRange(part.Count(), uint64(v.size))
			if local.IsEmpty() {
				continue
			}
			v.eachStarting(dictionary, prefix, func(term string, docs *roaring.Bitmap) {
				if count := docs.AndCardinality(local); count > 0 {
					counts[term[len(prefix):]] += int(count)
				}
			})
		}
		facets[field] = record.TopValues(counts)
	}
	return facets
}
