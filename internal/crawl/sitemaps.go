package crawl

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"semantic-browser/internal/crawl/scope"
	"semantic-browser/internal/crawl/sitemap"
	"semantic-browser/internal/page"
	"semantic-browser/internal/store"
)

const (
	// maxSitemaps is enough for the indexes of the largest sites.
	maxSitemaps = 1000
	// sitemapsTimeout leaves the job time to say that it ran out.
	sitemapsTimeout = jobTimeout - time.Minute

	codeOutOfScope = "out_of_scope"
)

// sitemapFile is a sitemap to read. One that was guessed may well not exist.
type sitemapFile struct {
	*url.URL
	guessed bool
	// isStart marks the one that the crawl starts at, and those that it lists.
	isStart bool
}

func (c *change) startSitemaps() {
	if c.MaxDepth == nil || *c.MaxDepth > 0 {
		c.ReadingSitemaps, c.jobs = true, append(c.jobs, job{Crawl: c.ID, Step: stepSitemaps})
	}
}

// readSitemaps admits the pages of the site's sitemaps.
func (r *run) readSitemaps(ctx context.Context) error {
	record, err := r.manager.record(ctx, r.id)
	if err != nil || !record.ReadingSitemaps {
		return err
	}
	within, err := r.within(record.Root)
	if err != nil {
		return err
	}
	reading, cancel := context.WithTimeout(ctx, sitemapsTimeout)
	defer cancel()
	files, read := r.firstSitemaps(reading, within.root), map[string]bool{}
	for full := false; len(files) > 0 && !full; files = files[1:] {
		file := files[0]
		if read[file.String()] {
			continue
		}
		read[file.String()] = true
		found, fault := r.readSitemap(reading, file)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		for _, listed := range resolveSitemaps(file.URL, found.Sitemaps[:min(len(found.Sitemaps), maxSitemaps)]) {
			files = append(files, sitemapFile{URL: listed.URL, isStart: file.isStart})
		}
		if err := r.reportOutside(ctx, within, file, found.Pages); err != nil {
			return err
		}
		if full, err = r.admitListed(ctx, within, file.URL, found.Pages); err != nil {
			return err
		}
		if fault == nil && len(read) >= maxSitemaps && len(files) > 1 {
			fault = fmt.Errorf("only the first %d sitemaps are read", maxSitemaps)
		}
		full = full || reading.Err() != nil || len(read) >= maxSitemaps
		if err := r.reportSitemap(ctx, file, fault); err != nil {
			return err
		}
	}
	return r.change(ctx, func(c *change) error {
		c.ReadingSitemaps = false
		return nil
	})
}

// firstSitemaps returns those that robots.txt names or that the crawl starts at, and the usual places.
func (r *run) firstSitemaps(ctx context.Context, root *url.URL) []sitemapFile {
	rules, err := r.robotsFor(ctx, root)
	if err != nil {
		return nil // The start page has failed for the same cause.
	}
	files := append(startAsSitemap(r.request.URL), resolveSitemaps(root, rules.Sitemaps)...)
	guesses := []string{"sitemap.xml", "/sitemap.xml"}
	for _, file := range resolveSitemaps(root, guesses) {
		superseded := file.Path == "/sitemap.xml" && len(rules.Sitemaps) > 0
		if rules.Allows(file.URL) && !superseded {
			files = append(files, sitemapFile{URL: file.URL, guessed: true})
		}
	}
	return files
}

// startAsSitemap returns the start if its name suggests a sitemap, as sitemap.txt and ?feed=sitemap do.
func startAsSitemap(start string) []sitemapFile {
	address, err := page.ParseURL(start)
	if err != nil {
		return nil
	}
	name := strings.ToLower(path.Base(address.Path))
	isXML := strings.HasSuffix(strings.TrimSuffix(name, ".gz"), ".xml")
	if !isXML && !strings.Contains(name+strings.ToLower(address.RawQuery), "sitemap") {
		return nil
	}
	return []sitemapFile{{URL: address, guessed: !isXML, isStart: true}}
}

func resolveSitemaps(base *url.URL, references []string) []sitemapFile {
	var files []sitemapFile
	for _, reference := range references {
		if address, err := base.Parse(page.EscapeStrayPercents(reference)); err == nil {
			files = append(files, sitemapFile{URL: address})
		}
	}
	return files
}

// readSitemap tries a file a few times. With an error it returns the entries before the fault.
func (r *run) readSitemap(ctx context.Context, source sitemapFile) (sitemap.Sitemap, error) {
	if _, err := page.ParseURL(source.String()); err != nil {
		return sitemap.Sitemap{}, err
	}
	for failures := 1; ; failures++ {
		file, err := r.download(ctx, source.URL, sitemap.MaxBytes+1)
		transient := isTransient(file.Status) || page.CodeOf(err) == page.CodeTargetUnreachable || page.CodeOf(err) == page.CodeTimeout
		switch {
		case errors.Is(err, errPaused) && sleep(ctx, maxTurnWait) == nil:
			failures--
			continue
		case ctx.Err() != nil:
			return sitemap.Sitemap{}, errors.New("the sitemaps took too long")
		case transient && failures < maxFailures && sleep(ctx, time.Duration(failures)*retryDelay) == nil:
			continue
		case source.guessed && !transient && file.Status != http.StatusOK:
			return sitemap.Sitemap{}, nil
		case err != nil:
			return sitemap.Sitemap{}, errors.New(page.Public(err).Message)
		case file.Status != http.StatusOK:
			return sitemap.Sitemap{}, fmt.Errorf("the site answered %d", file.Status)
		}
		found, err := sitemap.Parse(file.Data)
		if source.guessed && errors.Is(err, sitemap.ErrNotSitemap) {
			err = nil
		}
		return found, err
	}
}

// admitListed admits a sitemap's pages, and reports whether the crawl has met its page limit.
func (r *run) admitListed(ctx context.Context, within bounds, base *url.URL, pages []string) (full bool, err error) {
	for chunk := range slices.Chunk(pages, store.MaxCrawlBatch) {
		for i, reference := range chunk {
			if address, err := base.Parse(page.EscapeStrayPercents(reference)); err == nil {
				chunk[i] = address.String()
			}
		}
		found := r.candidates(within, nil, chunk)
		err = r.change(ctx, func(c *change) error {
			if full = c.Status != StatusRunning || c.Diagnostics.Has(codeMaxPages); full {
				return nil
			}
			return c.admit(found)
		})
		if full || err != nil {
			break
		}
	}
	return full, err
}

// reportOutside tells a caller who named a sitemap that the crawl leaves out some of its pages.
func (r *run) reportOutside(ctx context.Context, within bounds, file sitemapFile, pages []string) error {
	if !file.isStart || len(r.request.Include) > 0 {
		return nil
	}
	first := slices.IndexFunc(pages, func(link string) bool {
		address, ok := within.resolve(link)
		return ok && within.Judge(address) == scope.Outside
	})
	if first < 0 {
		return nil
	}
	return r.change(ctx, func(c *change) error {
		if c.Status == StatusRunning && !c.Diagnostics.Has(codeOutOfScope) {
			c.Diagnostics.Add(codeOutOfScope, "the sitemap lists pages outside %.200s, such as %.200s; give an include pattern to crawl them",
				within.root, page.PublicURL(pages[first]))
		}
		return nil
	})
}

func (r *run) reportSitemap(ctx context.Context, file sitemapFile, fault error) error {
	if fault == nil {
		return nil
	}
	cause := fault.Error()
	return r.change(ctx, func(c *change) error {
		if c.Status == StatusRunning {
			c.noteGap("sitemap_failed", "%.200s could not be read: %.300s", file.Redacted(), cause)
			c.emit(c.run().Problem("Sitemap "+file.Redacted(), cause))
		}
		return nil
	})
}
