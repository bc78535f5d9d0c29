package firecrawl

import (
	"cmp"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
	"semantic-browser/internal/service"
)

// scrapeOptions are those of every route that reads pages.
type scrapeOptions struct {
	caller
	Formats         []format          `json:"formats"`
	OnlyMainContent *bool             `json:"onlyMainContent"`
	IncludeTags     []string          `json:"includeTags"`
	ExcludeTags     []string          `json:"excludeTags"`
	Parsers         []parser          `json:"parsers,omitzero"`
	Headers         map[string]string `json:"headers"`
	Timeout         int64             `json:"timeout"`
	WaitFor         int64             `json:"waitFor"`
	Actions         []action          `json:"actions"`
	Location        location          `json:"location"`
	FastMode        bool              `json:"fastMode"`
	MaxAge          int64             `json:"maxAge"`
	StoreInCache    *bool             `json:"storeInCache"`
	Others          others            `json:",inline"`
}

const (
	noLanguageModel = "it needs a language model, and this server runs none"
	noPolicy        = "the operator's settings decide which hosts may be reached"
)

// unsupportedEverywhere holds options of several routes.
var unsupportedEverywhere = map[string]unsupported{
	"zeroDataRetention": whenTrue("every page is stored, as the proof of what it said"),
	"threatProtection":  {reason: noPolicy},
	"auditMetadata":     {reason: "this server's log names no users"},
}

var unsupportedInScrapes = map[string]unsupported{
	// The Python SDK sends true for these three unasked, and for the first only before version 4.55.
	"skipTlsVerification": {"it must be true or false", []string{"true", "false"}},
	"blockAds":            {"it must be true or false", []string{"true", "false"}},
	"removeBase64Images":  {"pictures that a page holds inline are always left out", []string{"true"}},

	"proxy":                {"requests leave by the operator's network alone", []string{`"auto"`, `"basic"`}},
	"mobile":               whenTrue("the browser does not pass for a phone, though a screenshot takes a narrow viewport"),
	"lockdown":             whenTrue("a page that is not stored is always visited"),
	"minAge":               {"a stored page is chosen by maxAge alone", []string{"0"}},
	"profile":              {reason: "nothing is kept between visits, though headers can hold a Cookie"},
	"redactPII":            whenTrue("personal details are not looked for"),
	"onlyCleanContent":     whenTrue(noLanguageModel),
	"checkPromptInjection": whenTrue(noLanguageModel),
	"domainTools":          whenTrue("this server has no tools for single sites"),
	"toolDetail":           {reason: "this server has no tools for single sites"},
	"useMock":              {reason: "this server has no recorded replies"},
}

type location struct {
	Languages []string `json:"languages"`
	Others    others   `json:",inline"`
}

func (l location) locale() (string, error) {
	if len(l.Languages) > 1 {
		return "", invalid("languages", "has %d entries, and a visit has one language; give the first alone", len(l.Languages))
	}
	return cmp.Or(l.Languages...), l.Others.refuse(map[string]unsupported{"country": {reason: "requests leave from where this server is"}})
}

type parser struct {
	Type   string `json:"type"`
	Others others `json:",inline"`
}

func (p *parser) UnmarshalJSONFrom(from *jsontext.Decoder) error {
	type object parser
	return shorthand(from, &p.Type, (*object)(p))
}

const wholeFiles = "a file is read whole, into one text"

var unsupportedInParsers = map[string]unsupported{
	"mode":     {"a page is recognised as a picture when it has no text", []string{`"auto"`}},
	"maxPages": {reason: wholeFiles}, "pages": whenTrue(wholeFiles), "blocks": whenTrue(wholeFiles), "pageMarkers": whenTrue(wholeFiles),
}

func (p parser) check() error {
	if p.Type != "pdf" && p.Type != "image" {
		return invalid("type", "is %.40q; give pdf or image", p.Type)
	}
	return p.Others.refuse(unsupportedInParsers)
}

const (
	// maxTimeoutMs is Firecrawl's.
	maxTimeoutMs = 300_000
	// loadShare is how much of a timeout, in hundredths, a page may take to settle. The rest is for reading what it has by then.
	loadShare = 75
)

// plan is a scrape as the service takes it, and what the reply is to hold.
type plan struct {
	request service.ScrapeRequest
	// timeout is zero if only the service's own limits hold.
	timeout time.Duration
	// formats holds each one that was asked for, by its type.
	formats map[string]format
	// stills holds the type of the action behind each of the snapshot's, and is empty for that of the screenshot format.
	stills []string
	// pausedMs is the sum of the timed waits.
	pausedMs int64
}

// plan checks the options, and translates them for a page.
func (o scrapeOptions) plan(address string) (plan, error) {
	locale, err := o.Location.locale()
	if err := cmp.Or(o.Others.refuse(unsupportedInScrapes, unsupportedEverywhere), within("location", err), checkTimeout(o.Timeout), o.checkValues()); err != nil {
		return plan{}, err
	}
	p := plan{timeout: time.Duration(o.Timeout) * time.Millisecond, formats: map[string]format{}}
	p.request = service.ScrapeRequest{
		Visit:    page.Visit{URL: address, Headers: o.Headers, Locale: locale},
		MaxAgeMs: o.MaxAge, NoReuse: !unlessOff(o.StoreInCache),
		ScrapeOptions: service.ScrapeOptions{Include: o.IncludeTags, Exclude: o.ExcludeTags},
	}
	if !unlessOff(o.OnlyMainContent) {
		p.request.Scope = segment.ScopePage
	}
	if o.FastMode {
		p.request.Render = page.RenderAuto
	}
	if o.Timeout > 0 {
		p.request.Wait.MaxWaitMs = int(max((o.Timeout-o.WaitFor)*loadShare/100, 1))
	}
	if err := cmp.Or(each("actions", o.Actions, p.addAction), each("formats", o.Formats, p.addFormat)); err != nil {
		return plan{}, err
	}
	if len(o.Formats) == 0 {
		p.formats[formatMarkdown], p.request.Markdown = format{}, true
	}
	return p, p.pauseFirst(o.WaitFor)
}

func (o scrapeOptions) checkValues() error {
	switch {
	case o.MaxAge < 0:
		return invalid("maxAge", "is %d; give 0 or more milliseconds", o.MaxAge)
	case o.Timeout > 0 && o.WaitFor >= o.Timeout:
		return invalid("waitFor", "leaves nothing of the timeout; lower it, or raise the timeout")
	case o.Parsers != nil && len(o.Parsers) == 0:
		return invalid("parsers", "is not supported as an empty list: a PDF is always read, and never returned as base64; leave it out")
	}
	return each("parsers", o.Parsers, parser.check)
}

func checkTimeout(milliseconds int64) error {
	if milliseconds < 0 || milliseconds > maxTimeoutMs {
		return invalid("timeout", "is %d; give 1 to %d milliseconds", milliseconds, maxTimeoutMs)
	}
	return nil
}
