package service

import (
	"context"
	"strings"

	"semantic-browser/internal/limit"
	"semantic-browser/internal/page"
	"semantic-browser/internal/read/diff"
	"semantic-browser/internal/store"
)

// diffBytesPerByte is what a comparison allocates for a byte of text, when all of it changed.
const diffBytesPerByte = 20

// Changes says how a page differs between two snapshots.
type Changes struct {
	From string `json:"from"`
	To   string `json:"to"`
	diff.Changes
}

// Changes compares two snapshots of a page. To defaults to the latest, and from
// to the one before it. A first snapshot is compared with itself.
func (s *Service) Changes(ctx context.Context, pageID, from, to string) (Changes, error) {
	ofPage := func(id string) (store.Capture, error) {
		capture, err := s.store.Find(ctx, id)
		if err == nil && capture.PageID != pageID {
			err = page.Errorf(page.CodeNotFound, "page %.80q has no snapshot %.80q", pageID, id)
		}
		return capture, err
	}
	if to == "" {
		to = pageID
	}
	later, err := ofPage(to)
	if err != nil {
		return Changes{}, err
	}
	var earlier store.Capture
	var found bool
	if from != "" {
		earlier, err = ofPage(from)
	} else if earlier, found, err = s.store.Before(ctx, later); !found {
		earlier = later
	}
	if err != nil {
		return Changes{}, err
	}
	before, err := s.revisionOf(ctx, earlier)
	if err != nil {
		return Changes{}, err
	}
	after := before
	if later.SnapshotID != earlier.SnapshotID {
		if after, err = s.revisionOf(ctx, later); err != nil {
			return Changes{}, err
		}
	}
	changes, err := s.compare(ctx, before, after)
	return Changes{From: earlier.SnapshotID, To: later.SnapshotID, Changes: changes}, err
}

// Changed reports whether a fresh capture differs from a stored snapshot in its title, items or
// own content, by the rule of Changes. It differs from a snapshot that is no longer stored.
func (s *Service) Changed(ctx context.Context, sinceID string, snapshot *page.Snapshot, analysis *page.Analysis) (bool, error) {
	var before revision
	capture, err := s.store.Find(ctx, sinceID)
	if err == nil {
		before, err = s.revisionOf(ctx, capture)
	}
	if page.CodeOf(err) == page.CodeNotFound {
		return true, nil
	}
	if err != nil {
		return false, err
	}
	changes, err := s.compare(ctx, before, revision{snapshot: snapshot, analysis: analysis})
	return changes.InContent(), err
}

// revision is a snapshot with its analysis by today's models.
type revision struct {
	snapshot *page.Snapshot
	analysis *page.Analysis
	// stored is set if the snapshot is a reading's, and so its HTML is only in the store.
	stored *store.Capture
}

func (s *Service) revisionOf(ctx context.Context, capture store.Capture) (revision, error) {
	read, err := s.readingOf(ctx, capture)
	if err != nil {
		return revision{}, err
	}
	return revision{read.snapshot, read.analysis, &capture}, nil
}

// compare reads both snapshots by the text rules of the older, so that an upgrade is no change.
func (s *Service) compare(ctx context.Context, from, to revision) (diff.Changes, error) {
	if isSameFileConvertedAnew(from.snapshot, to.snapshot) {
		to = from
	}
	rules := min(from.snapshot.Rendered.TextVersion, to.snapshot.Rendered.TextVersion)
	before, err := s.readings(ctx, from, rules)
	if err != nil {
		return diff.Changes{}, err
	}
	after, err := s.readings(ctx, to, rules)
	if err != nil {
		return diff.Changes{}, err
	}
	release, err := s.compute(ctx, "diff", diffBytesPerByte*(len(from.snapshot.Rendered.Text)+len(to.snapshot.Rendered.Text)))
	if err != nil {
		return diff.Changes{}, err
	}
	defer release()
	return diff.CompareAcross(before, after), nil
}

func (s *Service) readings(ctx context.Context, r revision, rules page.TextVersion) (diff.Readings, error) {
	if r.snapshot.Rendered.TextVersion == rules || r.analysis.Envelope.Bytes == 0 {
		return diff.Readings{Own: r.analysis, Common: r.analysis}, nil
	}
	snapshot := r.snapshot
	if r.stored != nil {
		var err error
		if snapshot, err = s.store.Snapshot(ctx, *r.stored); err != nil {
			return diff.Readings{}, err
		}
	}
	if err := limit.ReservePage(ctx, snapshot.Rendered.HTML); err != nil {
		return diff.Readings{}, err
	}
	common, err := s.analyzer.StructureAs(ctx, snapshot, rules)
	return diff.Readings{Own: r.analysis, Common: common.Analysis}, err
}

// isSameFileConvertedAnew reports whether two releases made their HTML from one file, such as a PDF.
// The file is not stored and cannot be converted again, so its server's word has to do.
func isSameFileConvertedAnew(a, b *page.Snapshot) bool {
	if a.Rendered.TextVersion == b.Rendered.TextVersion || strings.Contains(a.Page.ContentType, "html") {
		return false
	}
	validators := func(snapshot *page.Snapshot) string {
		return snapshot.Page.Headers["etag"] + snapshot.Page.Headers["last-modified"]
	}
	return validators(a) != "" && validators(a) == validators(b)
}
