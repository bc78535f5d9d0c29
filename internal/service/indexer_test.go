package service_test

import (
	"crypto/rand"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"semantic-browser/internal/index"
	"semantic-browser/internal/index/indextest"
	"semantic-browser/internal/service"
)

func TestASmallPageDoesNotWaitForALargeOne(t *testing.T) {
	s, faulty := newService(t)
	paragraphs := make([]string, 4000)
	for i := range paragraphs {
		paragraphs[i] = rand.Text() + " " + rand.Text()
	}
	large := indextest.Page("https://example.com/large", "Codes", paragraphs...)
	writing, finish, done := make(chan struct{}), make(chan struct{}), make(chan error)
	faulty.before = func(changes []index.Change) {
		if slices.ContainsFunc(changes, func(change index.Change) bool { return len(change.Documents.Segments) > 1000 }) {
			close(writing)
			<-finish
		}
	}
	go func() {
		_, err := s.Index(t.Context(), service.IndexRequest{Analysis: *large})
		done <- err
	}()

	<-writing
	err := put(t, s, "", 1)
	close(finish)
	require.NoError(t, err)
	require.NoError(t, <-done)
}
