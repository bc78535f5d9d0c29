package typesense

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"semantic-browser/internal/index"
)

// Release 0.24.1 miscounts when it removes or updates the newest document that
// holds a word, if that document holds the word twice. It may then take the word
// from every other document as well. So while documents change, a guard that
// holds each such word once is the newest. Each lane has its own, and searches hide them by their ids.
var guardIDs = [index.Lanes]string{"guard", "guard2"}

// repeats are the words that some document holds twice, by field.
type repeats struct {
	title, headings, text map[string]bool
}

func newRepeats() *repeats {
	return &repeats{map[string]bool{}, map[string]bool{}, map[string]bool{}}
}

func (r *repeats) note(doc *document) {
	noteRepeats(r.title, doc.Title)
	noteRepeats(r.headings, doc.Headings)
	noteRepeats(r.text, doc.Text)
}

func noteRepeats(repeated map[string]bool, terms string) {
	seen := map[string]bool{}
	for term := range strings.FieldsSeq(terms) {
		if seen[term] {
			repeated[term] = true
		}
		seen[term] = true
	}
}

// guarded runs change under a guard, if there are repeats. A guard that a
// failure leaves behind stays hidden until the next replaces it.
func (x *Index) guarded(ctx context.Context, name, guardID string, r *repeats, change func() error) error {
	if len(r.title)+len(r.headings)+len(r.text) == 0 {
		return change()
	}
	if err := x.remove(ctx, name, guardID); err != nil {
		return err
	}
	spaced := func(terms map[string]bool) string { return strings.Join(slices.Collect(maps.Keys(terms)), " ") }
	guard := &importer{index: x, collection: name}
	err := guard.add(ctx, document{
		ID: guardID, Tags: []string{}, Source: json.RawMessage("{}"),
		Title: spaced(r.title), Headings: spaced(r.headings), Text: spaced(r.text),
	})
	if err != nil {
		return err
	}
	if err := guard.flush(ctx); err != nil {
		return err
	}
	if err := change(); err != nil {
		return err
	}
	return x.remove(ctx, name, guardID)
}
