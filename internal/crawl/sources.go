package crawl

import (
	"context"
	"net/http"

	"semantic-browser/internal/crawl/likeness"
	"semantic-browser/internal/page"
)

// maxSourceBytes holds any script bundle.
const maxSourceBytes = 8 << 20

// newSources returns the digests of the scripts and data of a rendering that the model lacks.
func (v *visit) newSources(ctx context.Context, rendered *page.Snapshot) map[string]string {
	sources := map[string]string{}
	for _, request := range rendered.Network.Requests {
		isSource := request.Type == "Script" || request.Type == "XHR" || request.Type == "Fetch"
		if _, err := page.ParseURL(request.URL); err != nil || !isSource || v.model.Unlisted || v.model.Sources[request.URL] != "" {
			continue
		}
		if !v.isOnSite(request.URL) || request.Method != http.MethodGet || len(sources) >= likeness.MaxSources || v.delayFor(v.address) > publicDelay {
			return map[string]string{request.URL: ""}
		}
		sources[request.URL] = ""
	}
	for address := range sources {
		sources[address] = v.digestOf(ctx, address)
	}
	return sources
}

// digestOf returns a digest of what an address serves, or "" if that cannot be known.
func (r *run) digestOf(ctx context.Context, source string) string {
	if digest, ok := r.digests.Load(source); ok {
		return digest.(string)
	}
	address, err := page.ParseURL(source)
	if err != nil || r.checkRobots(ctx, address) != nil {
		return ""
	}
	file, err := r.download(ctx, address, maxSourceBytes)
	if err != nil || file.Cut || isTransient(file.Status) {
		return ""
	}
	r.names.Add(file.Data)
	digest := page.Digest(http.StatusText(file.Status), string(file.Data))
	r.digests.Store(source, digest)
	return digest
}

// hasRead reads sources into the run's names, and reports whether they have the digests given.
func (r *run) hasRead(ctx context.Context, sources map[string]string) bool {
	for source, digest := range sources {
		if r.digestOf(ctx, source) != digest {
			return false
		}
	}
	return true
}

// inheritModel starts from what the site's last crawl learnt, as far as its scripts are the same.
func (v *visit) inheritModel(ctx context.Context) error {
	row, err := v.manager.store.LatestCrawl(ctx, v.site, string(StatusCompleted))
	if page.CodeOf(err) == page.CodeNotFound {
		return nil
	} else if err != nil {
		return err
	}
	last, err := decode[record](row.Data)
	if err != nil {
		return err
	}
	sameSources := !last.Model.Unlisted && v.hasRead(ctx, last.Model.Sources)
	v.model = last.Model.Next(sameSources)
	return v.change(ctx, func(c *change) error {
		c.Model = last.Model.Next(sameSources)
		return nil
	})
}
