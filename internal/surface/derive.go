package surface

import (
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
	"semantic-browser/internal/surface/outline"
	"semantic-browser/internal/surface/suspect"
)

// Derive describes a captured page as a Surface that Accept accepts. Its
// revision is the time of capture in milliseconds, so later captures advance.
func Derive(ctx context.Context, captured *page.Snapshot) (*Snapshot, error) {
	doc, err := segment.ParseSnapshot(ctx, captured)
	if err != nil {
		return nil, err
	}
	return derive(captured, doc, outline.Of(doc), nil), nil
}

// DeriveLive describes a page that is open, given its document. Its digest has the controls, with their refs.
func DeriveLive(view page.View, doc *segment.Document) *Snapshot {
	live := derive(view.Snapshot, doc, outline.OfLive(doc), view.Controls)
	// The page's id would name its latest stored snapshot, which is not what is on screen.
	live.Scopes[0].Entities, live.Attention[len(live.Attention)-1].EntityRef = nil, ""
	return live
}

func derive(captured *page.Snapshot, doc *segment.Document, found outline.Outline, controls []page.Control) *Snapshot {
	b := newBuilder(found)
	b.placeControls(found.Places, controls)
	top := &b.scopes[0]
	top.Entities = []Entity{{Ref: "web://page/" + page.IDOf(captured.URL()), Label: top.Label, Role: "primary"}}
	if status := captured.Page.Status; status >= 400 {
		top.State.Error, top.State.ErrorCode = true, "http.status_"+strconv.Itoa(status)
	}
	hasNoText := doc.Text == "" && captured.Rendered.Text == ""
	top.State.Empty = hasNoText && len(b.scopes) == 1 && top.Observations == nil && len(controls) == 0 && top.State == State{}

	address, err := url.Parse(captured.URL())
	if err != nil {
		address = new(url.URL)
	}
	at := captured.Page.FetchedAt.UTC()
	return &Snapshot{
		SchemaVersion: SchemaVersion,
		App:           App{ID: appID(address)},
		Surface: Screen{
			ID:          page.IDOf(captured.URL()),
			Route:       route(address),
			Revision:    json.Number(strconv.FormatInt(max(at.UnixMilli(), 0), 10)),
			GeneratedAt: at.Format(time.RFC3339),
			Locale:      presentable(doc.Meta["lang"], maxLocale),
			Truncated:   b.truncated || found.Truncated,
		},
		Attention: b.attention(),
		Scopes:    b.scopes,
	}
}

// appID is the page's host, as far as an identifier can spell it.
func appID(address *url.URL) string {
	id := strings.Map(func(r rune) rune {
		if isWordRune(r) || r == ':' {
			return r
		}
		return -1
	}, strings.ToLower(address.Host))
	id = strings.TrimLeft(id, "._:-")
	return cmp.Or(id[:min(len(id), maxIdentifier)], "web")
}

// secretParameters carry credentials in sign-in redirects and signed links.
var secretParameters = []string{"auth", "code", "jwt", "key", "nonce", "session", "sid", "sig", "signature", "ticket"}

// route is the address from its path on, less whatever may be a secret.
func route(address *url.URL) string {
	path := cmp.Or(address.EscapedPath(), "/")
	whole := withQuery(path, address.RawQuery)
	if fragment := address.EscapedFragment(); strings.HasPrefix(fragment, "/") || strings.HasPrefix(fragment, "!") {
		inner, query, _ := strings.Cut(fragment, "?")
		whole += "#" + withQuery(inner, query)
	}
	for _, candidate := range []string{whole, path} {
		if len(candidate) <= maxRoute && suspect.In(candidate) == (suspect.Finding{}) {
			return candidate
		}
	}
	return ""
}

func withQuery(path, query string) string {
	kept := slices.DeleteFunc(strings.Split(query, "&"), func(parameter string) bool {
		name, _, _ := strings.Cut(parameter, "=")
		last := strings.ToLower(name[strings.LastIndexAny(name, "-_")+1:])
		return parameter == "" || page.IsSecretName(name) || slices.Contains(secretParameters, last)
	})
	if len(kept) == 0 {
		return path
	}
	return path + "?" + strings.Join(kept, "&")
}
