package embedded

import (
	"encoding/json"
	"iter"
	"math"
	"sort"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/blevesearch/bleve/v2/index/scorch"
	segment "github.com/blevesearch/scorch_segment_api/v2"

	"semantic-browser/internal/index"
	"semantic-browser/internal/index/rank"
	"semantic-browser/internal/index/record"
	"semantic-browser/internal/text"
)

// view reads a collection as it was at one moment, numbering its documents
// from zero. Like a bufio.Scanner it keeps its first error for the caller to
// check at the end, and gives empty answers where it fails.
type view struct {
	snapshot *scorch.IndexSnapshot
	parts    []part
	// totals sums the lanes' shares.
	totals  totals
	shares  [index.Lanes]totals
	vectors *matrices
	// size counts deleted documents too.
	size uint32
	live int
	err  error
}

// part is one of scorch's segments, which here would be a confusing name.
type part struct {
	segment.Segment
	deleted *roaring.Bitmap
	// first is the view's number for the part's document 0.
	first        uint32
	dictionaries map[string]segment.TermDictionary
}

func (c *collection) view() (*view, error) {
	reader, err := c.engine.Reader()
	if err != nil {
		return nil, err
	}
	v := &view{snapshot: reader.(*scorch.IndexSnapshot), vectors: &c.vectors}
	for _, held := range v.snapshot.Segments() {
		v.parts = append(v.parts, part{held.Segment(), held.Deleted(), v.size, map[string]segment.TermDictionary{}})
		v.size += uint32(held.FullSize())
		v.live += int(held.Count())
	}
	for lane, key := range totalsKeys {
		if encoded := v.snapshot.Internal()[key]; encoded != nil {
			v.ok(json.Unmarshal(encoded, &v.shares[lane]))
		}
		v.totals.Commits += v.shares[lane].Commits
		v.totals.Length += v.shares[lane].Length
	}
	v.totals.Layout = v.shares[index.SmallLane].Layout // That lane creates the collection.
	return v, nil
}

func (v *view) close() { v.ok(v.snapshot.Close()) }

func (v *view) ok(err error) bool {
	if v.err == nil {
		v.err = err
	}
	return v.err == nil
}

func (v *view) corpus() text.Corpus {
	return text.Corpus{Documents: v.live, MeanLength: float64(v.totals.Length) / float64(max(v.live, 1))}
}

// dictionaries yields each part with its dictionary of a field.
func (v *view) dictionaries(field string) iter.Seq2[*part, segment.TermDictionary] {
	return func(yield func(*part, segment.TermDictionary) bool) {
		for i := range v.parts {
			part := &v.parts[i]
			if part.dictionaries[field] == nil {
				dictionary, err := part.Dictionary(field)
				if !v.ok(err) {
					return
				}
				part.dictionaries[field] = dictionary
			}
			if !yield(part, part.dictionaries[field]) {
				return
			}
		}
	}
}

// postings are the live documents that hold a term, part by part.
type postings struct {
	count int
	lists []postingsList
}

type postingsList struct {
	segment.PostingsList
	first uint32
}

func (v *view) postings(field, term string) postings {
	var found postings
	for part, dictionary := range v.dictionaries(field) {
		list, err := dictionary.PostingsList([]byte(term), part.deleted, nil)
		if !v.ok(err) {
			break
		}
		if count := list.Count(); count > 0 {
			found.count += int(count)
			found.lists = append(found.lists, postingsList{list, part.first})
		}
	}
	return found
}

// scan visits each posting with the term's count and the document's length.
func (v *view) scan(found postings, visit func(doc uint32, count, length float64)) {
	for _, list := range found.lists {
		iterator := list.Iterator(true, true, false, nil)
		for {
			posting, err := iterator.Next()
			if !v.ok(err) || posting == nil {
				break
			}
			norm := posting.Norm()
			visit(list.first+uint32(posting.Number()), float64(posting.Frequency()), math.Round(1/(norm*norm)))
		}
	}
}

// holders returns the live documents that hold a term.
func (v *view) holders(field, term string) *roaring.Bitmap {
	all := roaring.New()
	for _, list := range v.postings(field, term).lists {
		all.Or(roaring.AddOffset(bitmapOf(list), list.first))
	}
	return all
}

// eachStarting visits a dictionary's terms that start with a prefix. Their documents may have been deleted.
func (v *view) eachStarting(dictionary segment.TermDictionary, prefix string, visit func(term string, docs *roaring.Bitmap)) {
	var list segment.PostingsList
	for terms := dictionary.AutomatonIterator(nil, []byte(prefix), []byte(prefix+"\xff")); ; {
		entry, err := terms.Next()
		if !v.ok(err) || entry == nil {
			return
		}
		if list, err = dictionary.PostingsList([]byte(entry.Term), nil, list); !v.ok(err) {
			return
		}
		visit(entry.Term, bitmapOf(list))
	}
}

// find returns the document of a record, if its group is still of that version.
func (v *view) find(ref record.Ref, groups map[string]postings) (doc uint32, found bool) {
	group, known := groups[ref.Digest]
	if !known {
		group = v.postings(fieldTag, keyTerm(ref.Digest))
		groups[ref.Digest] = group
	}
	if group.count == 0 {
		return 0, false
	}
	// A group lies in one part, and has one priority.
	member := group.lists[0].first + bitmapOf(group.lists[0]).Minimum()
	part, _ := v.locate(member)
	docs, err := part.DocNumbers([]string{idOf(priorityOf(v.id(member)), ref)})
	if !v.ok(err) || docs.IsEmpty() {
		return 0, false
	}
	return part.first + docs.Minimum(), true
}

// bitmapOf returns a list's documents, which the caller must not change.
func bitmapOf(list segment.PostingsList) *roaring.Bitmap {
	if iterator, ok := list.Iterator(false, false, false, nil).(segment.OptimizablePostingsIterator); ok {
		if only, single := iterator.DocNum1Hit(); single {
			return roaring.BitmapOf(uint32(only))
		}
		if bitmap := iterator.ActualBitmap(); bitmap != nil {
			return bitmap
		}
	}
	return roaring.New()
}

// everything returns the live documents.
func (v *view) everything() *roaring.Bitmap {
	all := roaring.New()
	all.AddRange(0, uint64(v.size))
	for _, part := range v.parts {
		if part.deleted != nil {
			all.AndNot(roaring.AddOffset(part.deleted, part.first))
		}
	}
	return all
}

func each(docs *roaring.Bitmap) iter.Seq[uint32] { return docs.Iterate }

func (v *view) locate(doc uint32) (*part, uint64) {
	part := &v.parts[sort.Search(len(v.parts), func(i int) bool { return v.parts[i].first > doc })-1]
	return part, uint64(doc - part.first)
}

// id returns a document's id, which lasts as long as the view.
func (v *view) id(doc uint32) []byte {
	part, local := v.locate(doc)
	id, err := part.DocID(local)
	if !v.ok(err) {
		return make([]byte, idBytes)
	}
	return id
}

// stored is what a document keeps.
type stored struct {
	text, context rank.Sequence
	head, source  []byte
	vector        index.Vector
}

// read lends a document's stored fields to use, which must copy what it keeps.
func (v *view) read(doc uint32, use func(stored)) {
	part, local := v.locate(doc)
	var held stored
	v.ok(part.VisitStoredFields(local, func(field string, _ byte, value []byte, _ []uint64) bool {
		switch field {
		case fieldContext:
			held.context = value
		case fieldEmbedding:
			held.vector = value
		case fieldHead:
			held.head = value
		case fieldSource:
			held.source = value
		case fieldText: // Fields come in the order of their names, so this is the last.
			held.text = value
			use(held)
		}
		return true
	}))
}
