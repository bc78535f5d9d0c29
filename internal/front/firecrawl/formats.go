package firecrawl

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"semantic-browser/internal/page"
	"semantic-browser/internal/service"
)

const (
	formatMarkdown   = "markdown"
	formatHTML       = "html"
	formatRawHTML    = "rawHtml"
	formatLinks      = "links"
	formatImages     = "images"
	formatSummary    = "summary"
	formatScreenshot = "screenshot"
	formatChanges    = "changeTracking"

	// fullScreenshot is a spelling that the Python SDK still sends.
	fullScreenshot = "screenshot@fullPage"
	modeDiff       = "git-diff"
)

type format struct {
	Type string `json:"type"`
	camera
	Modes  []string `json:"modes"`
	Tag    string   `json:"tag"`
	Others others   `json:",inline"`
}

func (f *format) UnmarshalJSONFrom(from *jsontext.Decoder) error {
	type object format
	return shorthand(from, &f.Type, (*object)(f))
}

var unsupportedInFormats = map[string]unsupported{"schema": {reason: noLanguageModel}, "prompt": {reason: noLanguageModel}}

func (p *plan) addFormat(f format) error {
	if f.Type == fullScreenshot {
		f.Type, f.FullPage = formatScreenshot, true
	}
	_, isRepeated := p.formats[f.Type]
	p.formats[f.Type] = f
	var err error
	switch f.Type {
	case formatMarkdown:
		p.request.Markdown = true
	case formatHTML:
		p.request.HTML = true
	case formatLinks, formatImages:
		p.request.Addresses = true
	case formatSummary:
		p.request.Summary = true
	case formatRawHTML:
	case formatScreenshot:
		err = p.addScreenshot(f.camera, "")
	case formatChanges:
		p.request.Tracking = &service.Tracking{Tag: f.Tag}
		if i := slices.IndexFunc(f.Modes, func(mode string) bool { return mode != modeDiff }); i >= 0 {
			err = invalid("modes", "has %.40q, which is not supported; give %s", f.Modes[i], modeDiff)
		}
	default:
		return invalid("type", "is %.40q, which is not supported; give markdown, html, rawHtml, links, images, screenshot, summary or changeTracking", f.Type)
	}
	switch {
	case isRepeated && (f.Type == formatScreenshot || f.Type == formatChanges):
		return invalid("type", "is %s a second time; give it once", f.Type)
	case f.Type != formatScreenshot && f.camera != camera{}, f.Type != formatChanges && (f.Tag != "" || len(f.Modes) > 0):
		return invalid("type", "is %s, and has an option of another format; leave that out", f.Type)
	}
	return cmp.Or(err, f.Others.refuse(unsupportedInFormats))
}

// camera holds the options of a screenshot, as a format or an action.
type camera struct {
	FullPage bool          `json:"fullPage"`
	Quality  int           `json:"quality"`
	Viewport page.Viewport `json:"viewport"`
}

func (p *plan) addScreenshot(c camera, actionType string) error {
	switch {
	case c.Quality < 0 || c.Quality > 100:
		return invalid("quality", "is %d; give 1 to 100", c.Quality)
	case c.Viewport == page.Viewport{}:
	case p.request.Viewport != page.Viewport{} && p.request.Viewport != c.Viewport:
		return invalid("viewport", "is not that of an earlier screenshot, and a visit has one window; give the same")
	default:
		p.request.Viewport = c.Viewport
	}
	return p.addStill(page.Look{Camera: &page.Camera{WindowOnly: !c.FullPage, Quality: c.Quality}}, actionType)
}
