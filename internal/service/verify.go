package service

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"semantic-browser/internal/index"
	"semantic-browser/internal/store"
)

// Verification is what Verify found.
type Verification struct {
	// Snapshots and Analyses count the stored files, and Unhashed those of them that could only be decoded.
	Snapshots, Analyses, Unhashed int
	// Entries counts what was compared with the index, and Pending what has yet to reach it.
	Entries, Pending int
	// StoreFaults and IndexFaults each name one thing that is wrong.
	StoreFaults, IndexFaults []string
}

// Verify checks every stored snapshot and analysis, and the index against the store. It tells progress of the files.
func (s *Service) Verify(ctx context.Context, progress func(done, total int)) (found Verification, _ error) {
	files, err := s.store.Files(ctx)
	if err != nil {
		return found, err
	}
	damaged := map[string]bool{}
	for i, file := range files {
		fault, err := s.store.Check(ctx, file)
		if err != nil {
			return found, err
		}
		found.addFile(file, fault)
		damaged[file.Key] = fault != ""
		progress(i+1, len(files))
	}
	return found, s.verifyIndex(ctx, damaged, &found)
}

func (v *Verification) addFile(file store.File, fault string) {
	name := "snapshot " + file.SnapshotID
	if file.SnapshotID == "" {
		name = "an analysis"
		v.Analyses++
	} else {
		v.Snapshots++
	}
	if file.SHA256 == "" {
		v.Unhashed++
	}
	if fault != "" {
		v.StoreFaults = append(v.StoreFaults, fmt.Sprintf("%s of page %s (%s) %s", name, file.PageID, file.Key, fault))
	}
}

// verifyIndex keeps writers out meanwhile, so that only what is pending may differ.
func (s *Service) verifyIndex(ctx context.Context, damaged map[string]bool, found *Verification) error {
	for _, lane := range slices.Backward(s.indexer.lanes(true)) { // in the order in which the large lane takes them
		unlock, err := s.indexer.lock(ctx, s.own(), lane)
		if err != nil {
			return err
		}
		defer unlock()
	}
	collections, err := s.collections(ctx)
	if err != nil {
		return err
	}
	unclaimed := map[index.Collection]map[string]index.Holding{}
	for _, collection := range collections {
		if unclaimed[collection], err = s.index.Holdings(ctx, collection); err != nil {
			return err
		}
	}
	for entries, err := range s.indexer.batches(ctx) {
		if err != nil {
			return err
		}
		changes, err := s.indexer.changesOf(ctx, found.settled(entries, damaged, unclaimed))
		if err != nil {
			return err
		}
		for _, change := range changes {
			held := unclaimed[change.Collection]
			found.compare(change.Collection, change.Key, held[change.Key], change.Documents.Holding(change.Collection.Kind))
			delete(held, change.Key)
		}
		found.Entries += len(changes)
	}
	for _, collection := range collections {
		for _, key := range slices.Sorted(maps.Keys(unclaimed[collection])) {
			found.compare(collection, key, unclaimed[collection][key], index.Holding{})
		}
	}
	return nil
}

// settled returns the entries that can be compared with the index, and takes the others out of held.
func (v *Verification) settled(entries store.Entries, damaged map[string]bool, held map[index.Collection]map[string]index.Holding) store.Entries {
	passOver := func(in store.Collection, key string, isPending, isDamaged bool) bool {
		if isPending {
			v.Pending++
		}
		if isPending || isDamaged {
			delete(held[collectionOf(in)], key)
		}
		return isPending || isDamaged
	}
	return store.Entries{
		Pages: slices.DeleteFunc(slices.Clone(entries.Pages), func(e store.PageEntry) bool {
			return passOver(e.Collection, e.PageID, e.Pending, damaged[e.AnalysisKey])
		}),
		Entities: slices.DeleteFunc(slices.Clone(entries.Entities), func(e store.EntityEntry) bool {
			return passOver(e.Collection, e.ID, e.Pending, false)
		}),
	}
}

func (v *Verification) compare(in index.Collection, key string, held, wanted index.Holding) {
	var fault string
	switch {
	case held == wanted, held.Documents == 0 && wanted.Documents == 0:
		return
	case held.Documents == 0:
		fault = "is missing"
	case wanted.Documents == 0:
		fault = "is there, but not in the store"
	case held.SnapshotID != wanted.SnapshotID:
		fault = fmt.Sprintf("is of snapshot %s, not %s", cmp.Or(held.SnapshotID, "(none)"), wanted.SnapshotID)
	case held.Documents != wanted.Documents:
		fault = fmt.Sprintf("has %d documents, not %d", held.Documents, wanted.Documents)
	default:
		fault = "differs from what the store holds"
	}
	v.IndexFaults = append(v.IndexFaults, fmt.Sprintf("in the collection %s, %s %s", in.Slug(), key, fault))
}
