package service

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"strings"

	"semantic-browser/internal/surface/artifact"
)

// Artifact is a stored app that a model streamed.
type Artifact struct {
	ID string `json:"artifactId"`
	artifact.Artifact
	// PreviewURL is where our browser, and no other, finds the app.
	PreviewURL string `json:"previewUrl"`
}

// CreateArtifact reads a stream, tells onEvent (which may be nil) of each part as
// it closes, and stores the result if the whole is valid.
func (s *Service) CreateArtifact(ctx context.Context, stream io.Reader, onEvent func(artifact.Event)) (Artifact, error) {
	parser := artifact.NewParser(onEvent)
	if _, err := io.Copy(parser, stream); err != nil {
		return Artifact{}, err
	}
	parsed, err := parser.Finish()
	if err != nil {
		return Artifact{}, err
	}
	id := "" + strings.ToLower(rand.Text())
	created := Artifact{ID: id, Artifact: *parsed, PreviewURL: "http://" + id + previewDomain + "/"}
	manifest, err := json.Marshal(created)
	if err != nil {
		return Artifact{}, err
	}
	files := make(map[string][]byte, len(parsed.Files))
	for _, file := range parsed.Files {
		files[file.Path] = file.Content
	}
	return created, s.store.SaveArtifact(ctx, id, manifest, files)
}

// Artifact returns a stored artifact, without its files' content.
func (s *Service) Artifact(ctx context.Context, id string) (stored Artifact, err error) {
	manifest, err := s.store.ArtifactManifest(ctx, id)
	if err == nil {
		err = json.Unmarshal(manifest, &stored)
	}
	return stored, err
}

// ZipArtifact returns an artifact's files as one archive.
func (s *Service) ZipArtifact(ctx context.Context, id string) (File, error) {
	stored, err := s.Artifact(ctx, id)
	if err != nil {
		return File{}, err
	}
	for i, file := range stored.Files {
		if stored.Files[i].Content, err = s.store.ArtifactFile(ctx, id, file.Path); err != nil {
			return File{}, err
		}
	}
	var archive bytes.Buffer
	err = artifact.Zip(&archive, stored.Files)
	return File{Name: stored.ID + ".zip", ContentType: "application/zip", Data: archive.Bytes()}, err
}

// DeleteArtifact removes an artifact, and so its preview. Snapshots of the preview stay.
func (s *Service) DeleteArtifact(ctx context.Context, id string) error {
	return s.store.DeleteArtifact(ctx, id)
}
