package crawl

import (
	"context"
	"errors"
	"fmt"
	"iter"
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

	codeOutOfScope     = "out_of_scope"
	codeSitemapMissing = "sitemap_missing"
)

// sitemapFile is a sitemap to read. One that was guessed may well not exist.
type sitemapFile struct {
	*url.URL
	guessed bool
	// isStart marks the one that the crawl starts at, and those that it lists.
	isStart bool
}

// listing is what a sitemap held before any fault.
type listing struct {
	file  sitemapFile
	pages []string
	fault error
}

// staleError says that a sitemap is not there, rather than that it fails for now.
type staleError struct{ error }

func isStale(fault error) bool { return errors.As(fault, &staleError{}) }

// sitemaps yields each of the site's sitemaps that is there or should be, until ctx ends.
func (r *run) sitemaps(ctx context.Context, root *url.URL) iter.Seq[listing] {
	return func(yield func(listing) bool) {
		files, fallback := r.firstSitemaps(ctx, root)
		for read := map[string]bool{}; len(files) > 0; files = files[1:] {
			file := files[0]
			if read[file.String()] {
				continue
			}
			read[file.String()] = true
			found, fault := r.readSitemap(ctx, file)
			if isStale(fault) && !file.guessed {
				files = append(files, fallback...)
			}
			for _, listed := range resolveSitemaps(file.URL, found.Sitemaps[:min(len(found.Sitemaps), maxSitemaps)]) {
				files = append(files, sitemapFile{URL: listed.URL, isStart: file.isStart})
			}
			if len(read) >= maxSitemaps && len(files) > 1 {
				fault = fmt.Errorf("only the first %d sitemaps are read", maxSitemaps)
			}
			if file.guessed && isStale(fault) {
				continue
			}
			if !yield(listing{file, resolveAll(file.URL, found.Pages), fault}) || ctx.Err() != nil || len(read) >= maxSitemaps {
				return
			}
		}
	}
}

func resolveAll(base *url.URL, references []string) []string {
	for i, reference := range references {
		if address, err := base.Parse(page.EscapeStrayPercents(reference)); err == nil {
			references[i] = address.String()
		}
	}
	return references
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
	read := 0
	for listed := range r.sitemaps(reading, within.root) {
		if ctx.Err() != nil {
			break
		}
		full, err := r.admitListed(ctx, within, listed.pages)
		if err := errors.Join(err, r.reportOutside(ctx, within, listed), r.reportSitemap(ctx, listed)); err != nil {
			return err
		}
		if listed.fault == nil {
			read++
		}
		if full {
			break
		}
	}
	last, err := r.manager.lastCompleted(ctx, r.site)
	if err := errors.Join(err, ctx.Err()); err != nil {
		return err
	}
	return r.change(ctx, func(c *change) error {
		c.ReadingSitemaps, c.SitemapsRead = false, read
		c.LostSitemap = c.Diagnostics.Has(codeSitemapMissing) && read < last.SitemapsRead
		return nil
	})
}

// firstSitemaps returns those that robots.txt names or that the crawl starts at, and the usual places.
// The fallback is for when one that is named is not there.
func (r *run) firstSitemaps(ctx context.Context, root *url.URL) (files, fallback []sitemapFile) {
	rules, err := r.robotsFor(ctx, root)
	if err != nil {
		return nil, nil // The start page has failed for the same cause.
	}
	files = append(startAsSitemap(r.request.URL), resolveSitemaps(root, rules.Sitemaps)...)
	for _, file := range resolveSitemaps(root, []string{"sitemap.xml", "/sitemap.xml"}) {
		switch file.guessed = true; {
		case !rules.Allows(file.URL):
		case file.Path == "/sitemap.xml" && len(rules.Sitemaps) > 0:
			fallback = append(fallback, file)
		default:
			files = append(files, file)
		}
	}
	return files, fallback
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
		return sitemap.Sitemap{}, staleError{err}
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
		case err == nil && file.Status == http.StatusOK:
			found, err := sitemap.Parse(file.Data)
			if errors.Is(err, sitemap.ErrNotSitemap) {
				err = staleError{err}
			}
			return found, err
		}
		fault := fmt.Errorf("the site answered %d", file.Status)
		if err != nil {
			fault = errors.New(page.Public(err).Message)
		}
		// A host that is not the site's and does not answer is most often a test server's, or a former name.
		isDeadHost := err != nil && !source.guessed && scope.Site(source.URL) != scope.Site(r.request.start())
		if page.CodeOf(err) != page.CodeInternal && (!transient || isDeadHost) {
			fault = staleError{fault}
		}
		return sitemap.Sitemap{}, fault
	}
}

// admitListed admits a sitemap's pages, and reports whether the crawl has met its page limit.
func (r *run) admitListed(ctx context.Context, within bounds, pages []string) (full bool, err error) {
	for chunk := range slices.Chunk(pages, store.MaxCrawlBatch) {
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
func (r *run) reportOutside(ctx context.Context, within bounds, listed listing) error {
	pages := listed.pages
	if !listed.file.isStart || len(r.request.Include) > 0 {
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

// reportSitemap counts a fault as a gap in the crawl, unless it may last for ever, as a stale line in robots.txt does.
func (r *run) reportSitemap(ctx context.Context, listed listing) error {
	if listed.fault == nil {
		return nil
	}
	return r.change(ctx, func(c *change) error {
		if c.Status == StatusRunning {
			c.Incomplete = c.Incomplete || !isStale(listed.fault)
			listed.explain(&c.Diagnostics)
			c.emit(c.run().Problem("Sitemap "+listed.file.Redacted(), listed.fault.Error()))
		}
		return nil
	})
}

// explain names the first sitemap with each kind of fault.
func (l listing) explain(diagnostics *page.Diagnostics) {
	code := "sitemap_failed"
	if isStale(l.fault) {
		code = codeSitemapMissing
	}
	if l.fault != nil && !diagnostics.Has(code) {
		diagnostics.Add(code, "%.200s could not be read: %.300s", l.file.Redacted(), l.fault.Error())
	}
}
