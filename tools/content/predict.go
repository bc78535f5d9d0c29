package main

import (
	"context"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"semantic-browser/internal/analyze/content"
	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
	"semantic-browser/internal/read/markdown"
	"semantic-browser/tools/corpus"
)

const outerFolds = 5

type prediction struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

// crossValidate reads each page with a classifier that was trained, lexicon and all,
// without its site. For each set it writes the main text to SET.jsonl, the same with
// every title to SET.titled.jsonl, and what a reader gets to SET.markdown.jsonl.
func crossValidate(dir, out string) error {
	classifiers, err := trainFolds(dir)
	if err != nil {
		return err
	}
	files := map[string][]prediction{}
	for _, set := range sets {
		err := corpus.Each(setPath(dir, set), func(r record) error {
			for suffix, text := range readings(classifiers[r.ID], r) {
				files[set+suffix] = append(files[set+suffix], prediction{r.ID, text})
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	for name, predictions := range files {
		if err := writeLines(filepath.Join(out, name+".jsonl"), predictions); err != nil {
			return err
		}
	}
	return nil
}

// trainFolds returns, for each page's id, a classifier that has not seen its site.
func trainFolds(dir string) (map[string]*content.Classifier, error) {
	samples, err := loadSamples(dir)
	if err != nil {
		return nil, err
	}
	var folds [outerFolds]*content.Classifier
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for fold := range folds {
		group.Go(func() error {
			training, _ := split(samples, fold, outerFolds)
			folds[fold] = train(training)
			return nil
		})
	}
	err = group.Wait()
	classifiers := map[string]*content.Classifier{}
	for _, s := range samples {
		classifiers[s.ID] = folds[s.site%outerFolds]
	}
	return classifiers, err
}

// markedFacts are what the scorer of facts knows them by. A fact counts only if it is kept from the page's text.
var markedFacts = regexp.MustCompile(`(?is)<script[^>]*ld\+json[^>]*>.*?</script>|\sdata-author="[^"]{3,40}"`)

// readings returns a page's predictions by their files' suffixes. A page that is refused has none.
func readings(classifier *content.Classifier, r record) map[string]string {
	ctx := context.Background()
	classify := func(html string) []page.Block {
		doc, err := segment.Parse(ctx, html, r.URL)
		if err != nil || classifier.Classify(ctx, doc) != nil {
			return nil
		}
		return doc.Blocks
	}
	blocks, unmarked := classify(r.HTML), classify(markedFacts.ReplaceAllString(r.HTML, ""))
	whole := must(markdown.Read(ctx, unmarked, markdown.Options{MaxChars: math.MaxInt32, DropImages: true}))
	return map[string]string{
		"":          join(blocks, (*page.Block).IsMain),
		".titled":   join(blocks, (*page.Block).IsShown),
		".markdown": whole.Markdown,
	}
}

func join(blocks []page.Block, keep func(*page.Block) bool) string {
	var texts []string
	for i := range blocks {
		if keep(&blocks[i]) {
			texts = append(texts, blocks[i].Text)
		}
	}
	return strings.Join(texts, "\n\n")
}

func writeLines(path string, predictions []prediction) error {
	var lines []byte
	for _, p := range predictions {
		line, err := json.Marshal(p)
		if err != nil {
			return err
		}
		lines = append(append(lines, line...), '\n')
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, lines, 0o644)
}
