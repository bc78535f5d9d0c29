// Command documents trains and evaluates the models that lay out PDFs.
//
//	documents train DATA WEIGHTS   fits the models to all the labelled files
//	documents predict DATA FOLDER  writes each file's Markdown, by models that never saw the file
//
// DATA holds the PDFs and labels.jsonl.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/browse/document/pdf/layout"
	"semantic-browser/internal/browse/document/pdf/logit"
	"semantic-browser/internal/page"
	"semantic-browser/internal/read/markdown"
)

const folds = 5

func main() {
	log.SetFlags(0)
	commands := map[string]func(context.Context, []*sample, string) error{"train": writeWeights, "predict": crossValidate}
	if len(os.Args) != 4 || commands[os.Args[1]] == nil {
		log.Fatal("usage: documents train DATA WEIGHTS | predict DATA FOLDER")
	}
	ctx := context.Background()
	samples, err := loadSamples(ctx, os.Args[2])
	if err == nil {
		err = commands[os.Args[1]](ctx, samples, os.Args[3])
	}
	if err != nil {
		log.Fatal(err)
	}
}

func writeWeights(ctx context.Context, samples []*sample, path string) error {
	models, err := train(ctx, samples)
	if err != nil {
		return err
	}
	weights, err := json.MarshalIndent(models, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(weights, '\n'), 0o644)
}

func crossValidate(ctx context.Context, samples []*sample, folder string) error {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	for fold := range folds {
		var training, held []*sample
		for i, s := range samples {
			if i%folds == fold {
				held = append(held, s)
			} else {
				training = append(training, s)
			}
		}
		models, err := train(ctx, training)
		if err != nil {
			return err
		}
		for _, s := range held {
			text, err := s.markdown(ctx, models.Judge)
			if err != nil {
				return fmt.Errorf("%s: %w", s.File, err)
			}
			name := strings.TrimSuffix(s.File, ".pdf") + ".md"
			if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644); err != nil {
				return err
			}
		}
	}
	return nil
}

// markdown returns the main content, as a read gives it.
func (s *sample) markdown(ctx context.Context, judge logit.Judge) (string, error) {
	body, err := layout.HTML(ctx, s.pages, judge)
	if err != nil {
		return "", err
	}
	doc, err := segment.Parse(ctx, fmt.Sprintf(`<html %s="application/pdf"><body>%s`, page.AttrDocument, body), "")
	if err != nil {
		return "", err
	}
	rendered, err := markdown.Render(ctx, doc.Blocks, markdown.Options{})
	if err != nil {
		return "", err
	}
	return rendered.String(), nil
}
