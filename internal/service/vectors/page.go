package vectors

import (
	"context"
	"maps"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"semantic-browser/internal/index"
	"semantic-browser/internal/model"
	"semantic-browser/internal/page"
	"semantic-browser/internal/store"
)

const (
	// turnPassages take a few seconds. A page with more gets several turns, so that others do not wait for all of it.
	turnPassages = 256
	// remotePassages keep a server's GPU busy, and are within what common servers take in one request.
	remotePassages = 32
	// coresPerRender is what a page in Chromium keeps busy: its renderer, and the browser's own processes.
	coresPerRender = 2
	// renderPoll is short beside a page's render.
	renderPoll = 50 * time.Millisecond
)

// embedPage gives a page one turn. Unless it is then whole, its embeddings lack some vectors.
func (w *Worker) embedPage(ctx context.Context, embedder model.Embedder, entries []store.PageEntry) (_ []index.Embedding, isWhole bool, _ error) {
	embeddings, err := w.embeddingsOf(ctx, embedder.ID(), entries)
	if err != nil {
		return nil, false, err
	}
	pageID := entries[0].PageID
	kept, err := w.Store.Vectors(ctx, pageID)
	if err != nil {
		return nil, false, err
	}
	digestOf := func(passage *index.PassageDoc) string { return page.Digest(embedder.ID(), passage.Content()) }

	unused, wanted, isWhole := maps.Clone(kept), map[string]string{}, true
	for _, embedding := range embeddings {
		for i := range embedding.Documents.Passages {
			passage := &embedding.Documents.Passages[i]
			switch digest := digestOf(passage); {
			case kept[digest] != nil:
				delete(unused, digest)
			case len(wanted) < turnPassages:
				wanted[digest] = passage.Content()
			default:
				isWhole = false
			}
		}
	}
	fresh, err := w.embed(ctx, embedder, wanted)
	if err != nil {
		return nil, false, err
	}
	maps.Copy(kept, fresh)
	for n, embedding := range embeddings {
		for i := range embedding.Documents.Passages {
			embeddings[n].Vectors = append(embeddings[n].Vectors, kept[digestOf(&embedding.Documents.Passages[i])])
		}
	}
	return embeddings, isWhole, w.Store.UpdateVectors(ctx, pageID, fresh, slices.Collect(maps.Keys(unused)))
}

// embeddingsOf returns one, without vectors, for each analysis of a page that some collection holds.
func (w *Worker) embeddingsOf(ctx context.Context, modelID string, entries []store.PageEntry) (embeddings []index.Embedding, _ error) {
	positions := map[string]int{}
	for _, entry := range entries {
		if entry.AnalysisKey == "" {
			continue
		}
		if _, known := positions[entry.AnalysisKey]; !known {
			documents, err := w.Documents(ctx, entry)
			if err != nil {
				return nil, err
			}
			positions[entry.AnalysisKey] = len(embeddings)
			embeddings = append(embeddings, index.Embedding{Model: modelID, Documents: &documents})
		}
		embedding := &embeddings[positions[entry.AnalysisKey]]
		embedding.Collections = append(embedding.Collections, index.Collection{Kind: index.Kind(entry.Kind), Name: entry.Name})
	}
	return embeddings, nil
}

// embed returns the vector of each text, under the same key.
func (w *Worker) embed(ctx context.Context, embedder model.Embedder, texts map[string]string) (map[string][]byte, error) {
	// A core is given back after each passage, so that a request hardly waits for it.
	size := 1
	if w.Models.IsRemote() {
		size = remotePassages
	}
	var mu sync.Mutex
	vectors := map[string][]byte{}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for keys := range slices.Chunk(slices.Collect(maps.Keys(texts)), size) {
		group.Go(func() error {
			release, err := w.spareCore(ctx)
			if err != nil {
				return err
			}
			defer release()
			passages := make([]string, len(keys))
			for i, key := range keys {
				passages[i] = texts[key]
			}
			embedded, err := embedder.EmbedPassages(ctx, passages)
			mu.Lock()
			defer mu.Unlock()
			for i, values := range embedded {
				vectors[keys[i]] = index.Quantize(values)
			}
			return err
		})
	}
	return vectors, group.Wait()
}

// spareCore waits for a core that neither the browser nor any other work wants. A server needs none.
func (w *Worker) spareCore(ctx context.Context) (release func(), err error) {
	if w.Models.IsRemote() {
		return func() {}, nil
	}
	for w.Rendering()*coresPerRender >= runtime.GOMAXPROCS(0) || w.Indexing() {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(renderPoll):
		}
	}
	return w.CPU.Acquire(ctx, "embed")
}
