package service

import (
	"bytes"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"semantic-browser/internal/page"
	"semantic-browser/internal/store"
	"semantic-browser/internal/surface/artifact"
)

// previewDomain is under localhost, which no resolver answers for another
// machine, and which browsers treat as a secure context.
const previewDomain = ".artifact.sb.localhost"

// Preview returns the site of the artifact that a host stands for, or nil if it stands for none.
func Preview(from *store.Store, host string) http.Handler {
	id, isPreview := strings.CutSuffix(host, previewDomain)
	if !isPreview {
		return nil
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := strings.TrimPrefix(r.URL.Path, "/")
		if name == "" || strings.HasSuffix(name, "/") {
			name += artifact.EntryPoint
		}
		content, err := from.ArtifactFile(r.Context(), id, name)
		switch {
		case page.CodeOf(err) == page.CodeNotFound:
			serveMissing(w, r, from, id, name)
		case err != nil:
			http.Error(w, page.Public(err).Message, http.StatusInternalServerError)
		default:
			if mediaType, _, _ := strings.Cut(mime.TypeByExtension(path.Ext(name)), ";"); mediaType != "" {
				// A stream is UTF-8, whatever its files declare.
				w.Header().Set("Content-Type", mediaType+"; charset=utf-8")
			}
			http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
		}
	})
}

// serveMissing sends a folder's name on to the folder, as static hosts do, and otherwise says what is not there.
func serveMissing(w http.ResponseWriter, r *http.Request, from *store.Store, id, name string) {
	if _, err := from.ArtifactFile(r.Context(), id, name+"/"+artifact.EntryPoint); err == nil {
		folder := url.URL{Path: "/" + name + "/", RawQuery: r.URL.RawQuery}
		http.Redirect(w, r, folder.String(), http.StatusMovedPermanently)
		return
	}
	cause := fmt.Sprintf("the artifact has no file %q", name)
	if _, err := from.ArtifactManifest(r.Context(), id); err != nil {
		cause = page.Public(err).Message
	}
	http.Error(w, cause, http.StatusNotFound)
}
