package service

import (
	"context"

	"semantic-browser/internal/page"
	"semantic-browser/internal/store"
	"semantic-browser/internal/surface/contract"
)

// SnapshotRequest asks for a capture of a page.
type SnapshotRequest struct {
	page.Visit
	Render page.Render `json:"render,omitempty"`
	// StoreArtifacts defaults to true.
	StoreArtifacts *bool    `json:"storeArtifacts,omitempty"`
	Labels         []string `json:"labels,omitempty"`
}

// record returns what the store is to keep of the request's snapshot.
func (r SnapshotRequest) record(snapshot *page.Snapshot) store.Record {
	if r.StoreArtifacts != nil && !*r.StoreArtifacts {
		return store.Record{}
	}
	return store.Record{Snapshot: snapshot, ReuseKey: reuseKeyOf(snapshot, r.Visit, r.Render)}
}

// Snapshot captures a page, and stores it unless told not to.
func (s *Service) Snapshot(ctx context.Context, request SnapshotRequest) (*page.Snapshot, error) {
	loaded, err := s.loader.Load(ctx, request.Visit, request.Render)
	if err != nil {
		return nil, err
	}
	loaded.Snapshot.Labels = request.Labels
	_, err = s.save(ctx, request.record(loaded.Snapshot))
	return loaded.Snapshot, err
}

// BrowseRequest asks for a capture, its analysis, and perhaps its indexing.
type BrowseRequest struct {
	SnapshotRequest
	Mode page.Mode `json:"mode,omitempty"`
	// Index is nil for no indexing.
	Index *IndexOptions `json:"index,omitempty"`
}

// BrowseReply is the outcome of each step.
type BrowseReply struct {
	Snapshot *page.Snapshot `json:"snapshot"`
	Analysis *page.Analysis `json:"analysis"`
	Index    *IndexResult   `json:"index,omitempty"`
}

// Browse captures, analyses, stores and indexes a page. A failing index is not
// an error: the reply says so, and the index catches up later.
func (s *Service) Browse(ctx context.Context, request BrowseRequest) (BrowseReply, error) {
	target, err := s.target(ctx, request.Index)
	if err != nil {
		return BrowseReply{}, err
	}
	if target != nil {
		defer target.close()
	}
	loaded, err := s.loader.Load(ctx, request.Visit, request.Render)
	if err != nil {
		return BrowseReply{}, err
	}
	loaded.Snapshot.Labels = request.Labels
	structure, err := s.analyzer.Structure(ctx, loaded.Snapshot, loaded.Document)
	if err != nil {
		return BrowseReply{}, err
	}
	reply := BrowseReply{Snapshot: loaded.Snapshot}
	if reply.Analysis, err = s.analyzer.Finish(ctx, structure, request.Mode); err != nil {
		return BrowseReply{}, err
	}

	record := request.record(loaded.Snapshot)
	if record.Snapshot != nil {
		record.Analysis = reply.Analysis
		s.readingCache.put(readingKey{snapshotID: loaded.Snapshot.ID}, readingOf(structure))
	}
	if target == nil {
		_, err = s.save(ctx, record)
		return reply, err
	}
	result, err := s.saveAndIndex(ctx, record, reply.Analysis, target)
	reply.Index = &result
	return reply, err
}

func (s *Service) save(ctx context.Context, record store.Record) (store.Saved, error) {
	if record.Snapshot == nil && record.Analysis == nil {
		return store.Saved{}, nil
	}
	defer s.cpu.Time("store")()
	return s.store.Save(ctx, record)
}

// ContractRequest asks whether a page keeps a UI contract in one state.
type ContractRequest struct {
	page.Visit
	State    string            `json:"state,omitempty"`
	Contract contract.Contract `json:"contract"`
}

// ContractReply lists the ways in which it does not.
type ContractReply struct {
	OK          bool                 `json:"ok"`
	Violations  []contract.Violation `json:"violations"`
	URL         string               `json:"url"`
	Status      int                  `json:"status"`
	Diagnostics page.Diagnostics     `json:"diagnostics,omitempty"`
}

// CheckContract renders a page and holds it to a contract. Nothing is stored.
func (s *Service) CheckContract(ctx context.Context, request ContractRequest) (ContractReply, error) {
	if err := request.Contract.Validate(request.State); err != nil {
		return ContractReply{}, err
	}
	seen, err := s.loader.Inspect(ctx, request.Visit)
	if err != nil {
		return ContractReply{}, err
	}
	violations, err := contract.Check(request.Contract, request.State, seen)
	return ContractReply{
		OK: len(violations) == 0, Violations: violations, URL: seen.URL, Status: seen.Status, Diagnostics: seen.Diagnostics,
	}, err
}
