package service_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/index/indextest"
	"semantic-browser/internal/page"
	"semantic-browser/internal/service"
	"semantic-browser/internal/store"
)

func TestReanalyze(t *testing.T) {
	config := store.Config{Dir: t.TempDir()}
	s, _ := openService(t, config)
	kept, err := store.Open(t.Context(), config)
	require.NoError(t, err)
	defer kept.Close()
	// keep stores and indexes a page as another release would have.
	keep := func(title string, provenance page.Provenance) (snapshotID string) {
		read, err := s.Read(t.Context(), service.ReadRequest{HTML: new("<title>" + title + "</title><p>Ada Lovelace lived in London.")})
		require.NoError(t, err)
		analysis, err := s.Analyze(t.Context(), service.AnalyzeRequest{SnapshotRef: &service.SnapshotRef{SnapshotID: read.SnapshotID}})
		require.NoError(t, err)
		analysis.Provenance, analysis.Envelope.Title, analysis.Envelope.Labels = provenance, "Misread", []string{"kept"}
		require.NoError(t, kept.SetAnalysis(t.Context(), analysis))
		_, err = s.Index(t.Context(), service.IndexRequest{Analysis: *analysis})
		require.NoError(t, err)
		return read.SnapshotID
	}
	exported := func(snapshotID string) (analysis page.Analysis) {
		file, err := s.Export(t.Context(), snapshotID, service.FormatAnalysis)
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(file.Data, &analysis))
		return analysis
	}
	old := keep("Old", page.Provenance{Pipeline: "semantic-browser/1", Mode: page.ModeDeep})
	foreign := keep("Foreign", page.Provenance{Pipeline: "other"})
	_, err = s.Index(t.Context(), service.IndexRequest{Analysis: *indextest.Page("https://example.com/", "Posted", "Some text.")})
	require.NoError(t, err)

	counts, err := s.Reanalyze(t.Context(), func(int, int) {})
	require.NoError(t, err)
	// Each of the two has one analysis beside its snapshot, and one in the index.
	assert.Equal(t, map[service.Outcome]int{service.Renewed: 2, service.Foreign: 2, service.NoSnapshot: 1}, counts)
	renewed := exported(old)
	assert.Equal(t, "Old", renewed.Envelope.Title)
	assert.Equal(t, page.ModeDeep, renewed.Provenance.Mode)
	assert.Equal(t, "Misread", exported(foreign).Envelope.Title)

	s.CatchUp(t.Context())
	indexed, err := s.IndexedPage(t.Context(), "", renewed.Envelope.PageID)
	require.NoError(t, err)
	assert.Equal(t, "Old", indexed.Title)
	assert.Equal(t, []string{"kept"}, indexed.Labels)

	counts, err = s.Reanalyze(t.Context(), func(int, int) {})
	require.NoError(t, err)
	assert.Equal(t, map[service.Outcome]int{service.Current: 2, service.Foreign: 2, service.NoSnapshot: 1}, counts)
}
