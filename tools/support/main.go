// Command support fits and scores the checking of statements. A first run takes about half a CPU-hour.
//
//	support [flags] DATA
package main

import (
	"context"
	"errors"
	"flag"
	"log"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"semantic-browser/internal/read/support"
)

var (
	cacheDir = flag.String("cache", filepath.Join(os.TempDir(), "support-eval"), "where the models' results are kept")
	most     = flag.Int("most", math.MaxInt, "the most records of each set")
	parts    = flag.String("parts", "sets,sentences,relations", "what to score")
	seed     = flag.Uint64("seed", 3, "the draw of sentences")
	verbose  = flag.Bool("v", false, "print the sentences that were misjudged")
	train    = flag.String("train", "", "write the weights to this `file`, in place of scoring")
)

func main() {
	log.SetFlags(0)
	if flag.Parse(); flag.NArg() != 1 {
		log.Fatal("usage: support [flags] DATA")
	}
	if err := run(context.Background(), flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, data string) (err error) {
	models, err := openModels(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, models.close()) }()
	checker := support.Checker{Judge: models, Embedder: models}
	if strings.Contains(*parts, "sets") {
		records, err := measureSets(ctx, data, checker)
		if err != nil {
			return err
		}
		if *train != "" {
			return writeWeights(records, *train)
		}
		crossValidate(records)
	}
	if strings.Contains(*parts, "sentences") {
		err = scoreSentences(ctx, data, checker)
	}
	if strings.Contains(*parts, "relations") {
		err = errors.Join(err, scoreRelations(ctx, data, models))
	}
	return err
}

// each works on every core.
func each[T any](items []T, work func(T) error) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, item := range items {
		group.Go(func() error { return work(item) })
	}
	return group.Wait()
}
