package index

import (
	"fmt"
	"hash/crc32"
)

// Holding sums up what a collection holds under one key. Equal documents give equal Holdings.
type Holding struct {
	// SnapshotID is empty for an entity, and for an analysis that names none.
	SnapshotID string
	// Version is a hash of a page's passages, and so the same in each kind of collection; or of an entity's counts.
	Version   uint32
	Documents int
}

// Holding returns what a collection of a kind holds once it has taken the documents.
// If that has no Documents, the collection does not list it.
func (d *Documents) Holding(kind Kind) Holding {
	counts := map[Kind]int{Pages: len(d.Pages), Segments: len(d.Segments), Entities: len(d.Entities), Tables: len(d.Tables)}
	holding, hash := Holding{Documents: counts[kind]}, crc32.NewIEEE()
	if kind == Entities {
		for _, entity := range d.Entities {
			fmt.Fprintln(hash, entity.Name, entity.PageCount, entity.Mentions)
		}
	} else if len(d.Pages) > 0 {
		holding.SnapshotID = d.Pages[0].SnapshotID
		for i := range d.Passages {
			passage := &d.Passages[i]
			fmt.Fprintln(hash, passage.Span.Start(), passage.Parts[0].Segment, passage.Context, passage.Text)
		}
	}
	holding.Version = hash.Sum32()
	return holding
}
