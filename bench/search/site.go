package main

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"semantic-browser/internal/analyze/content"
	"semantic-browser/internal/analyze/entities"
	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
)

// minBlocks and maxBlocks leave out stubs and generated indexes, a few of which
// would decide the cost per page of a small sample.
const minBlocks, maxBlocks = 20, 1000

// site is an endless run of pages: a real site's, then copies of it on other hosts.
type site struct {
	originals []*page.Analysis
}

func readSite(folder string) (*site, error) {
	var s site
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".html" {
			return err
		}
		analysis, err := readPage(folder, name)
		if err == nil && minBlocks <= len(analysis.Blocks) && len(analysis.Blocks) <= maxBlocks {
			s.originals = append(s.originals, analysis)
		}
		return err
	})
	if err == nil && len(s.originals) == 0 {
		err = errors.New("no pages")
	}
	if err != nil {
		return nil, fmt.Errorf("read %s: %w; install python3.11-doc, or give -site", folder, err)
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(s.originals), func(i, j int) { s.originals[i], s.originals[j] = s.originals[j], s.originals[i] })
	return &s, nil
}

// readPage keeps the main blocks and their entities.
func readPage(folder, name string) (*page.Analysis, error) {
	html, err := os.ReadFile(path.Join(folder, name))
	if err != nil {
		return nil, err
	}
	document, err := segment.Parse(context.Background(), string(html), "https://example.com/"+name)
	if err != nil {
		return nil, err
	}
	_ = content.Classify(context.Background(), document) // It fails only when its context ends.
	analysis := &page.Analysis{Envelope: page.Envelope{Title: strings.Clone(document.Meta["title"]), Language: "en", Source: page.Source{URI: name}}}
	for _, block := range document.Blocks {
		if block.IsMain() {
			block.Links = nil
			analysis.Blocks = append(analysis.Blocks, block)
		}
	}
	analysis.Semantics.Entities, _, _ = entities.Extract(context.Background(), entities.Input{Blocks: analysis.Blocks, Title: analysis.Envelope.Title, Language: "en"})
	return analysis, nil
}

func hostOf(copyNumber int) string { return fmt.Sprintf("site%d.example.com", copyNumber) }

// pages returns count pages of the run, from the one numbered first.
func (s *site) pages(first, count int) []*page.Analysis {
	analyses := make([]*page.Analysis, count)
	for i := range analyses {
		number := first + i
		copyNumber, analysis := number/len(s.originals), *s.originals[number%len(s.originals)]
		analysis.Envelope.Source = page.Source{
			URI:       "https://" + hostOf(copyNumber) + "/" + analysis.Envelope.Source.URI,
			FetchedAt: time.Unix(1_700_000_000+int64(number), 0),
		}
		analysis.Blocks = slices.Clone(analysis.Blocks)
		for j := range analysis.Blocks {
			analysis.Blocks[j].Text = reworded(analysis.Blocks[j].Text, copyNumber)
		}
		analyses[i] = &analysis
	}
	return analyses
}

// reworded respells a quarter of the long words in each copy, so that the
// vocabulary grows with the index as it would on real sites.
func reworded(text string, copyNumber int) string {
	const longWord = 8
	if copyNumber == 0 {
		return text
	}
	words := strings.Split(text, " ")
	for i, word := range words {
		if len(word) >= longWord && (int(crc32.ChecksumIEEE([]byte(word)))+copyNumber)%4 == 0 {
			words[i] = string(rune('a'+copyNumber%26)) + string(rune('a'+copyNumber/26)) + word
		}
	}
	return strings.Join(words, " ")
}
