package main

import (
	"context"
	"hash/fnv"
	"net/url"
	"path/filepath"
	"strings"

	"golang.org/x/net/publicsuffix"

	"semantic-browser/internal/analyze/content/feature"
	"semantic-browser/internal/analyze/segment"
	"semantic-browser/tools/corpus"
)

var sets = []string{"wcxb", "zyte", "trafilatura"}

// record is a labelled page. It has the main text, or only snippets that are and are not part of it.
type record struct {
	ID, Set, URL, Type, HTML string
	Truth                    *string
	With, Without            []string
}

// sample is a record made ready for training.
type sample struct {
	record
	// site is the same for all pages of a registered domain.
	site  uint32
	texts []string
	// page is nil when there is no text.
	page            *feature.Page
	labels, weights []float32
	tokenVotes      []vote
	vocabulary      []feature.Token
}

func setPath(dir, set string) string { return filepath.Join(dir, set+".jsonl.gz") }

func loadSamples(dir string) ([]*sample, error) {
	var samples []*sample
	for _, set := range sets {
		err := corpus.Each(setPath(dir, set), func(r record) error {
			samples = append(samples, newSample(r))
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return samples, nil
}

// newSample gives a page that is refused no blocks, so it scores as empty output.
func newSample(r record) *sample {
	doc, err := segment.Parse(context.Background(), r.HTML, r.URL)
	r.HTML = ""
	s := &sample{record: r, site: siteOf(r.ID, r.URL)}
	if err != nil || len(doc.Blocks) == 0 {
		return s
	}
	s.site = siteOf(r.ID, r.URL, doc.Meta["canonical"], doc.Meta["og:url"])
	for _, block := range doc.Blocks {
		s.texts = append(s.texts, block.Text)
	}
	s.page = must(feature.Describe(context.Background(), doc))
	s.label()
	s.ignoreOmittedFacts(doc)
	s.tokenVotes, s.vocabulary = s.votes(), s.page.Vocabulary()
	return s
}

// siteOf hashes the name of the first address's site, so that example.com and
// shop.example.de are one. A page without an address is a site of its own.
func siteOf(id string, addresses ...string) uint32 {
	name := id
	for _, address := range addresses {
		parsed, err := url.Parse(address)
		if err != nil {
			continue
		}
		if domain, err := publicsuffix.EffectiveTLDPlusOne(strings.ToLower(parsed.Hostname())); err == nil {
			name, _, _ = strings.Cut(domain, ".")
			break
		}
	}
	hash := fnv.New32a()
	hash.Write([]byte(name))
	return hash.Sum32()
}

// split returns the samples outside and inside one of several folds. Splits
// into coprime numbers of folds are independent.
func split(samples []*sample, fold, folds int) (rest, held []*sample) {
	for _, s := range samples {
		if int(s.site%uint32(folds)) == fold {
			held = append(held, s)
		} else {
			rest = append(rest, s)
		}
	}
	return rest, held
}
