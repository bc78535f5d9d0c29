package firecrawl

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"strings"
	"time"

	"semantic-browser/internal/page"
	"semantic-browser/internal/service"
)

// document is a page in Firecrawl's shape. A format that was asked for is there even if it is empty.
type document struct {
	Markdown       *string        `json:"markdown,omitzero"`
	HTML           *string        `json:"html,omitzero"`
	RawHTML        *string        `json:"rawHtml,omitzero"`
	Summary        *string        `json:"summary,omitzero"`
	Links          *[]string      `json:"links,omitzero"`
	Images         *[]string      `json:"images,omitzero"`
	Screenshot     string         `json:"screenshot,omitzero"`
	Actions        *actionResults `json:"actions,omitzero"`
	ChangeTracking *change        `json:"changeTracking,omitzero"`
	Warning        string         `json:"warning,omitzero"`
	Metadata       map[string]any `json:"metadata"`
}

type actionResults struct {
	Screenshots []string      `json:"screenshots"`
	Scrapes     []scrapedHTML `json:"scrapes"`
	// These two are of actions that are refused, and so are always empty.
	JavascriptReturns []any `json:"javascriptReturns"`
	PDFs              []any `json:"pdfs"`
}

type scrapedHTML struct {
	URL  string `json:"url"`
	HTML string `json:"html"`
}

func ifAsked[T any](p plan, format string, value T) *T {
	if _, isAsked := p.formats[format]; !isAsked {
		return nil
	}
	return &value
}

// document writes a page that was asked for as sourceURL.
func (p plan) document(sourceURL string, scraped service.Scraped) document {
	doc := document{
		Markdown: ifAsked(p, formatMarkdown, scraped.Markdown),
		HTML:     ifAsked(p, formatHTML, scraped.HTML),
		RawHTML:  ifAsked(p, formatRawHTML, scraped.Snapshot.Rendered.HTML),
		Summary:  ifAsked(p, formatSummary, scraped.Summary),
		Links:    ifAsked(p, formatLinks, scraped.Links),
		Images:   ifAsked(p, formatImages, scraped.Images),
		Warning:  warningOf(scraped.Diagnostics),
		Metadata: metadataOf(sourceURL, scraped),
	}
	if scraped.Change != nil {
		doc.ChangeTracking = changeOf(scraped, len(p.formats[formatChanges].Modes) > 0)
	}
	for i, still := range scraped.Snapshot.Stills {
		if p.stills[i] == "" {
			doc.Screenshot = dataURL(still.Screenshot)
			continue
		}
		if doc.Actions = cmp.Or(doc.Actions, &actionResults{}); p.stills[i] == actionScrape {
			doc.Actions.Scrapes = append(doc.Actions.Scrapes, scrapedHTML{URL: still.URL, HTML: still.HTML})
		} else {
			doc.Actions.Screenshots = append(doc.Actions.Screenshots, dataURL(still.Screenshot))
		}
	}
	return doc
}

func warningOf(diagnostics page.Diagnostics) string {
	return inTheirWords.Replace(strings.Join(diagnostics, "\n"))
}

// dataURL holds the picture itself, since a link would have to work without a key.
func dataURL(picture []byte) string {
	if len(picture) == 0 {
		return ""
	}
	return "data:" + http.DetectContentType(picture) + ";base64," + base64.StdEncoding.EncodeToString(picture)
}

// metaNames gives the meta tags that Firecrawl has names of its own for.
var metaNames = map[string]string{
	"og:title": "ogTitle", "og:description": "ogDescription", "og:url": "ogUrl", "og:image": "ogImage", "og:audio": "ogAudio",
	"og:determiner": "ogDeterminer", "og:locale": "ogLocale", "og:site_name": "ogSiteName", "og:video": "ogVideo",
	"dcterms.created": "dcTermsCreated", "dc.date.created": "dcDateCreated", "dc.date": "dcDate", "dcterms.type": "dcTermsType",
	"dc.type": "dcType", "dcterms.audience": "dcTermsAudience", "dcterms.subject": "dcTermsSubject", "dc.subject": "dcSubject",
	"dc.description": "dcDescription", "dcterms.keywords": "dcTermsKeywords",
	"article:modified_time": "modifiedTime", "article:published_time": "publishedTime",
	"article:tag": "articleTag", "article:section": "articleSection",
}

// isReserved reports whether a meta tag would pass for a word of ours. Tags are in lower case,
// and the Python SDK reads names such as status_code as it does statusCode.
func isReserved(name string) bool {
	return name == "url" || name == "error" || strings.Contains(name, "_") && !strings.ContainsAny(name, ":.-") && !strings.HasPrefix(name, "citation_")
}

func metadataOf(sourceURL string, scraped service.Scraped) map[string]any {
	snapshot, envelope, metadata := scraped.Snapshot, scraped.Envelope, map[string]any{}
	for name, value := range snapshot.Rendered.Meta {
		if !isReserved(name) {
			metadata[name], metadata[cmp.Or(metaNames[name], name)] = value, value
		}
	}
	for name, value := range map[string]string{
		"title":         cmp.Or(envelope.DocumentTitle, envelope.Title),
		"language":      cmp.Or(snapshot.Rendered.Meta["lang"], envelope.Language),
		"author":        cmp.Or(snapshot.Rendered.Meta["author"], envelope.Author),
		"publishedTime": cmp.Or(snapshot.Rendered.Meta["article:published_time"], envelope.Published),
		"sourceURL":     sourceURL, "url": snapshot.URL(), "contentType": snapshot.Page.ContentType,
		"scrapeId": snapshot.ID, "snapshotId": snapshot.ID, "pageId": snapshot.PageID, "cacheState": "miss",
	} {
		if value != "" {
			metadata[name] = value
		}
	}
	status := snapshot.Page.Status
	if metadata["statusCode"] = status; status >= http.StatusBadRequest {
		metadata["error"] = cmp.Or(http.StatusText(status), "Error")
	}
	if scraped.LastPage > 0 {
		metadata["numPages"] = scraped.LastPage
	}
	if scraped.Reused {
		metadata["cacheState"], metadata["cachedAt"] = "hit", snapshot.Page.FetchedAt.Format(time.RFC3339Nano)
	}
	return metadata
}
