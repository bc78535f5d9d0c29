package indextest

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/index"
	"semantic-browser/internal/page"
)

// topics are all that thesaurus knows: each is one dimension of its vectors.
var topics = [][]string{
	{"kill", "abort", "cancel"}, {"stuck", "hung", "endless"}, {"ship", "ferry", "boat"}, {"fare", "price", "cost"},
}

var dimensions = len(topics) + 2

// thesaurus is a model for which texts are close if they hold words of the same topics.
type thesaurus struct {
	id string
	// favourite is what its reranker looks for.
	favourite string
}

func (thesaurus) vectorOf(text string) index.Vector {
	values := make([]float32, dimensions)
	for i, synonyms := range topics {
		if slices.ContainsFunc(synonyms, func(word string) bool { return strings.Contains(strings.ToLower(text), word) }) {
			values[i] = 1
		}
	}
	return index.Quantize(values)
}

// Embed and embed keep a dimension each, so that no vector is zero.
func (m thesaurus) Embed(_ context.Context, query string) *index.Probe {
	vector := m.vectorOf(query)
	vector[len(topics)] = 1
	return &index.Probe{Model: m.id, Vector: vector, Floor: 0.3}
}

func (m thesaurus) embed(passage string) index.Vector {
	vector := m.vectorOf(passage)
	vector[len(topics)+1] = 1
	return vector
}

func (m thesaurus) Rerank(_ context.Context, _ string, passages []string) []float32 {
	if m.favourite == "" {
		return nil
	}
	logits := make([]float32, len(passages))
	for i, passage := range passages {
		if strings.Contains(passage, m.favourite) {
			logits[i] = 1000
		}
	}
	return logits
}

// VectorChange returns what gives a page's vectors to the collections of one name.
func VectorChange(name, model string, documents *index.Documents, vectors []index.Vector, dimensions int) index.Change {
	embedding := index.Embedding{Model: model, Documents: documents, Vectors: vectors}
	for _, kind := range []index.Kind{index.Pages, index.Segments, index.Tables} {
		embedding.Collections = append(embedding.Collections, index.Collection{Kind: kind, Name: name})
	}
	return index.Change{
		Collection: index.Collection{Kind: index.Vectors, Dimensions: dimensions},
		Key:        documents.Pages[0].ID, Documents: index.Documents{Embeddings: []index.Embedding{embedding}},
	}
}

var toy = thesaurus{id: "first"}

// embed gives the pages their vectors.
func (s *shelf) embed(t *testing.T, analyses ...*page.Analysis) {
	t.Helper()
	var changes []index.Change
	for _, analysis := range analyses {
		documents := index.DocumentsOf(analysis)
		var vectors []index.Vector
		for _, passage := range documents.Passages {
			vectors = append(vectors, toy.embed(passage.Content()))
		}
		changes = append(changes, VectorChange(s.name, toy.id, &documents, vectors, dimensions))
	}
	require.NoError(t, s.Apply(t.Context(), changes))
}

const (
	need      = "kill a stuck query"
	byMeaning = "Abort any hung statement."
	byWords   = "A query plan is a tree."
)

func putManual(t *testing.T, s *shelf) (timeouts *page.Analysis) {
	t.Helper()
	timeouts = Page("https://db.example/docs/timeouts", "Timeouts", "# Basics", "Settings live in a file.", "# Limits", byMeaning)
	timeouts.Envelope.Labels, timeouts.Blocks[3].Anchor = []string{"admin"}, "limits"
	plans := Page("https://other.example/plans", "Plans", byWords)
	german := Page("https://db.example/de", "Anleitung", "Abort und hung sind Fremdwörter.")
	german.Envelope.Language = "de"
	s.put(t, timeouts, plans, german)
	s.embed(t, timeouts, plans, german)
	return timeouts
}

func checkMeaning(t *testing.T, s *shelf) {
	putManual(t, s)
	for name, test := range map[string]struct {
		query index.Query
		want  []string
	}{
		"NeedIsFused":          {index.Query{Text: need}, []string{byMeaning, byWords}},
		"Words":                {index.Query{Text: need, Mode: index.ModeWords}, []string{byWords}},
		"Meaning":              {index.Query{Text: need, Mode: index.ModeMeaning, Lang: "en"}, []string{byMeaning}},
		"MeaningOfAKeyword":    {index.Query{Text: "cancel", Mode: index.ModeMeaning, Lang: "en"}, []string{byMeaning}},
		"MeaningInAnyLanguage": {index.Query{Text: need, Mode: index.ModeMeaning, Lang: "de"}, []string{"Abort und hung sind Fremdwörter."}},
		"KeywordsGoByWords":    {index.Query{Text: "cancel endless"}, nil},
		"PhraseGoesByWords":    {index.Query{Text: `"kill a stuck query"`}, nil},
		"NoSharedWord":         {index.Query{Text: "cancel the endless job"}, []string{byMeaning}},
		"ThreeWordsOfNoBlock":  {index.Query{Text: "cancel endless job"}, []string{byMeaning}},
		"Nonsense":             {index.Query{Text: "quern zzkv vrolk uxbeth"}, nil},
		"Host":                 {index.Query{Text: need, Host: "other.example"}, []string{byWords}},
		"Label":                {index.Query{Text: need, Labels: []string{"admin"}}, []string{byMeaning}},
		"URLPrefix":            {index.Query{Text: need, URLPrefix: "https://db.example/doc"}, []string{byMeaning}},
		"PageID":               {index.Query{Text: need, PageID: page.IDOf("https://other.example/plans")}, []string{byWords}},
		"Period":               {index.Query{Text: need, After: noon}, nil},
		"Kind":                 {index.Query{Text: need, Kind: page.KindHeading}, []string{"Limits"}},
		"Offset":               {index.Query{Text: need, Offset: 1}, []string{byWords}},
	} {
		t.Run(name, func(t *testing.T) {
			test.query.Models = toy
			assert.Equal(t, test.want, s.texts(t, test.query))
		})
	}
	t.Run("TotalAndFacetsCountBothHalves", func(t *testing.T) {
		results := s.segments(t, index.Query{Text: need, Models: toy, Facets: []string{"host"}, Limit: 1})
		assert.Equal(t, 2, results.Total)
		assert.Equal(t, []index.FacetCount{{Value: "db.example", Count: 1}, {Value: "other.example", Count: 1}}, results.Facets["host"])
	})
	t.Run("PageShowsThePassageThatMatched", func(t *testing.T) {
		results, err := s.SearchPages(t.Context(), index.Query{Collection: s.name, Text: need, Models: toy})
		require.NoError(t, err)
		require.Len(t, results.Items, 2)
		assert.Equal(t, &index.Passage{Text: "Limits\n\n" + byMeaning, Span: page.Span{34, 67}}, results.Items[0].Passage)
		assert.Contains(t, results.Items[0].Link, "/docs/timeouts#limits:~:text=Abort")
	})
	t.Run("Reranked", func(t *testing.T) {
		assert.Equal(t, []string{byWords, byMeaning}, s.texts(t, index.Query{Text: need, Models: thesaurus{toy.id, "tree"}}))
	})
	t.Run("ModelsAreNeverMixed", func(t *testing.T) {
		assert.Equal(t, []string{byWords}, s.texts(t, index.Query{Text: need, Models: thesaurus{id: "second"}}))
	})
	t.Run("CollectionsAreNeverMixed", func(t *testing.T) {
		other := &shelf{s.Index, s.name + "-other"}
		other.put(t, Page("https://db.example/docs/timeouts", "Timeouts", byMeaning))
		assert.Empty(t, other.texts(t, index.Query{Text: need, Models: toy}))
	})
	t.Run("ErrUnknownMode", func(t *testing.T) {
		_, err := s.SearchSegments(t.Context(), index.Query{Collection: s.name, Text: need, Mode: "vibes"})
		assert.Equal(t, page.CodeInvalidRequest, page.CodeOf(err))
	})
}

// checkStaleVectors changes a page and not its vectors, which are made later.
func checkStaleVectors(t *testing.T, s *shelf) {
	timeouts, query := putManual(t, s), index.Query{Text: need, Models: toy}

	timeouts.Envelope.Labels = nil
	s.put(t, timeouts)
	assert.Equal(t, []string{byMeaning, byWords}, s.texts(t, query), "unchanged passages keep their vectors")
	assert.Empty(t, s.texts(t, index.Query{Text: need, Models: toy, Labels: []string{"admin"}}))

	revised := Page(timeouts.Envelope.Source.URI, "Timeouts", "# Basics", "Cancel what is endless.", "# Limits", "None.")
	s.put(t, revised)
	assert.Equal(t, []string{byWords}, s.texts(t, query), "an old vector stands for no new passage")
	s.embed(t, revised)
	assert.Equal(t, []string{"Cancel what is endless.", byWords}, s.texts(t, query))

	require.NoError(t, s.Apply(t.Context(), []index.Change{{Collection: s.collection(index.Segments), Key: revised.Envelope.PageID}}))
	assert.Equal(t, 1, s.segments(t, query).Total, "a removed page is gone before its vectors are")
}

func checkFusedPaging(t *testing.T, s *shelf) {
	const each = 130 // More than are fused.
	var texts []string
	for i := range each {
		texts = append(texts, fmt.Sprint("# Part ", i), fmt.Sprint("Abort number ", i), fmt.Sprint("# Stuck query ", i, strings.Repeat(" too", i%5)))
	}
	analysis := Page("https://example.com/", "Long", texts...)
	s.put(t, analysis)
	s.embed(t, analysis)
	query := index.Query{Text: need, Models: toy, Limit: 37}
	total, seen, last := s.segments(t, query).Total, map[string]bool{}, 1e9
	for ; query.Offset < total; query.Offset += query.Limit {
		for _, hit := range s.segments(t, query).Items {
			assert.LessOrEqual(t, hit.Score, last)
			seen[hit.ID], last = true, hit.Score
		}
	}
	assert.Greater(t, total, 100)
	assert.Len(t, seen, total)
}
