package crawl

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"sync"

	"semantic-browser/internal/crawl/likeness"
	"semantic-browser/internal/page"
)

const (
	// maxSourceBytes holds any script bundle.
	maxSourceBytes = 8 << 20
	// maxSourcesRead bounds a run's memory on a site where each page has scripts of its own.
	maxSourcesRead = 5 * likeness.MaxSources
)

// source is a script, or data that one loads. Its digest is empty if it could not be read.
type source struct {
	reading sync.Mutex
	done    bool
	digest  string
	script  *likeness.Script
}

// sourceCache holds the sources that a run has asked for, by address.
type sourceCache struct {
	mu      sync.Mutex
	sources map[string]*source
}

// of returns the entry of an address, or nil if there is no room for it.
func (c *sourceCache) of(address string) *source {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.sources == nil {
		c.sources = map[string]*source{}
	}
	if c.sources[address] == nil && len(c.sources) < maxSourcesRead {
		c.sources[address] = &source{}
	}
	return c.sources[address]
}

// readSource returns the digest and the names of what an address serves, or "" and nil.
func (r *run) readSource(ctx context.Context, address string) (string, *likeness.Script) {
	s := r.sources.of(address)
	if s == nil {
		return "", nil
	}
	s.reading.Lock()
	defer s.reading.Unlock()
	if !s.done {
		if status, data, ok := r.downloadSource(ctx, address); ok {
			s.digest, s.script = page.Digest(http.StatusText(status), string(data)), likeness.ReadScript(address, data)
		}
		s.done = ctx.Err() == nil
	}
	return s.digest, s.script
}

func (r *run) downloadSource(ctx context.Context, source string) (status int, data []byte, ok bool) {
	address, err := page.ParseURL(source)
	if err != nil {
		return 0, nil, false
	}
	err = r.checkRobots(ctx, address)
	if page.CodeOf(err) == page.CodeDestinationRefused {
		return 0, nil, true // The browser cannot load it either.
	}
	// At a slow pace, the downloads would outlast the page's job.
	if err != nil || r.delayFor(address) > maxTurnWait {
		return 0, nil, false
	}
	file, err := r.download(ctx, address, maxSourceBytes)
	if file.Status != http.StatusOK {
		file.Data = nil
	}
	return file.Status, file.Data, err == nil && !file.Cut && !isTransient(file.Status)
}

// findTraits sets a page's traits from its own scripts, and from all that others have loaded.
func (v *visit) findTraits(ctx context.Context, served *reading) {
	addresses := slices.AppendSeq(slices.Clone(served.markup.Scripts), maps.Keys(v.model.Sources))
	slices.Sort(addresses)
	var scripts []*likeness.Script
	complete := v.model.ListsSources()
	for _, address := range slices.Compact(addresses) {
		if _, script := v.readSource(ctx, address); script != nil {
			scripts = append(scripts, script)
		} else {
			complete = false
		}
	}
	served.traits = served.markup.Traits(scripts, complete)
}

// newSources returns the digests of the scripts and data of a rendering that the
// model lacks. What is posted, or asked of another site's API, is not sent again, and has none.
func (v *visit) newSources(ctx context.Context, rendered *page.Snapshot) map[string]string {
	sources := map[string]string{}
	for _, request := range rendered.Network.Requests {
		isSource := request.Type == "Script" || request.Type == "XHR" || request.Type == "Fetch"
		if _, err := page.ParseURL(request.URL); err != nil || !isSource || v.model.Sources[request.URL] != "" {
			continue
		}
		sources[request.URL] = ""
		hasRoom := len(v.model.Sources)+len(sources) <= likeness.MaxSources
		if hasRoom && (request.Type == "Script" || isData(request) && v.isOnSite(request.URL)) {
			sources[request.URL], _ = v.readSource(ctx, request.URL)
		}
	}
	return sources
}

// areUnchanged reports whether sources still have the digests given.
func (r *run) areUnchanged(ctx context.Context, sources map[string]string) bool {
	for address, before := range sources {
		if digest, _ := r.readSource(ctx, address); digest != before {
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
	sameSources := v.areUnchanged(ctx, last.Model.Sources)
	v.model = last.Model.Next(sameSources)
	return v.change(ctx, func(c *change) error {
		c.Model = last.Model.Next(sameSources)
		return nil
	})
}
