package main

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"semantic-browser/internal/analyze/content"
)

const outerFolds = 5

type prediction struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

// crossValidate predicts each page with a classifier that was trained, lexicon
// and all, without its site. It writes SET.jsonl, and SET.titled.jsonl
// with every title heading, as the Markdown has it.
func crossValidate(dir, out string) error {
	samples, err := loadSamples(dir)
	if err != nil {
		return err
	}
	verdicts := make([]map[*sample][]bool, outerFolds)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for fold := range verdicts {
		group.Go(func() error {
			verdicts[fold] = judge(split(samples, fold, outerFolds))
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	files := map[string][]prediction{}
	for _, s := range samples {
		main := verdicts[s.site%outerFolds][s]
		files[s.Set] = append(files[s.Set], s.predict(main))
		if s.page != nil && s.page.Title >= 0 {
			main[s.page.Title] = true
		}
		files[s.Set+".titled"] = append(files[s.Set+".titled"], s.predict(main))
	}
	for name, predictions := range files {
		if err := writeLines(filepath.Join(out, name+".jsonl"), predictions); err != nil {
			return err
		}
	}
	return nil
}

func judge(training, held []*sample) map[*sample][]bool {
	classifier := train(training)
	verdicts := map[*sample][]bool{}
	for _, s := range held {
		if s.page != nil {
			verdicts[s] = content.Decide(s.page, must(classifier.Estimate(context.Background(), s.page)))
		}
	}
	return verdicts
}

func (s *sample) predict(main []bool) prediction {
	var texts []string
	for i, isMain := range main {
		if isMain {
			texts = append(texts, s.texts[i])
		}
	}
	return prediction{s.ID, strings.Join(texts, "\n\n")}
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
