package main

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"time"

	"semantic-browser/internal/index"
	"semantic-browser/internal/index/indextest"
	"semantic-browser/internal/model"
)

// distinctVectors are embedded, and then used again in turn. All of them would take most of an hour.
const distinctVectors = 1000

// queryEmbedder is index.Models without a reranker.
type queryEmbedder struct{ model.Embedder }

func (e queryEmbedder) Embed(ctx context.Context, query string) *index.Probe {
	values, err := e.EmbedQuery(ctx, query)
	if err != nil {
		return nil
	}
	return index.NewProbe(e, index.Quantize(values))
}

func (queryEmbedder) Rerank(context.Context, string, []string) []float32 { return nil }

// compareFusion gives vectors to all that a back end holds, and times questions by words and fused.
func compareFusion(ctx context.Context, in *backend, site *site, queries int) error {
	embedder, err := model.Open(model.Options{Dir: os.Getenv("SB_MODELS_DIR")}).Embedder(ctx)
	if err != nil {
		return err
	}
	passages, err := addVectors(ctx, in, site, embedder)
	if err != nil {
		return err
	}
	in.settle()
	before := liveHeap()
	var times [2][]time.Duration
	for _, run := range site.runs(queries) {
		for i, mode := range []index.Mode{index.ModeWords, index.ModeAuto} {
			elapsed, err := timeSearch(ctx, in, index.Segments, index.Query{Text: question(run), Mode: mode, Models: queryEmbedder{embedder}})
			if err != nil {
				return err
			}
			times[i] = append(times[i], elapsed)
		}
	}
	words, fused := percentile(times[0], 50), percentile(times[1], 50)
	fmt.Printf("\nA question of %d passages takes %.1f ms by words and %.1f ms fused, %.2f × (medians). The vectors hold %d bytes of memory a passage.\n",
		passages, words, fused, fused/words, (liveHeap()-before)/passages)
	runtime.KeepAlive([]any{embedder, site}) // or their release would count against the vectors
	return nil
}

func addVectors(ctx context.Context, to *backend, site *site, embedder model.Embedder) (passages int, err error) {
	const pagesAWrite = 50
	var made []index.Vector
	for first := 0; first < to.pages; first += pagesAWrite {
		var changes []index.Change
		for _, analysis := range site.pages(first, min(pagesAWrite, to.pages-first)) {
			documents := index.DocumentsOf(analysis)
			var vectors []index.Vector
			for _, passage := range documents.Passages {
				if len(made) < distinctVectors {
					values, err := embedder.EmbedPassages(ctx, []string{passage.Content()})
					if err != nil {
						return 0, err
					}
					made = append(made, index.Quantize(values[0]))
				}
				vectors = append(vectors, made[passages%distinctVectors])
				passages++
			}
			changes = append(changes, indextest.VectorChange(collection, embedder.ID(), &documents, vectors, embedder.Dimensions()))
		}
		if err := to.Apply(ctx, changes); err != nil {
			return 0, err
		}
	}
	return passages, nil
}

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties the pools
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}
