// Package scope decides which addresses belong to a crawl.
//
// A pattern is matched against an address's path and query, from the start if
// it begins with "/", and otherwise anywhere. "*" stands for any characters, and
// a final "$" for the end. One that begins with "http://" or "https://" is matched
// against the whole address. One that begins with "^", or holds ".*" or a
// backslash, is a regular expression.
package scope

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"semantic-browser/internal/browse/document"
	"semantic-browser/internal/page"
)

// Every link is matched against every pattern, so both are bounded.
const maxPatterns, maxPatternLength = 100, 1000

// Verdict says whether an address is visited, or why not.
type Verdict int

// The verdicts.
const (
	Inside Verdict = iota
	// Outside is another site or folder.
	Outside
	// Excluded is ruled out by the caller's patterns.
	Excluded
	// Asset is a kind of file that holds no text.
	Asset
	// Auxiliary is a picture or a feed that no include pattern names.
	Auxiliary
)

var assetExtensions = strings.Fields(`
	.gif .webp .avif .svg .ico .bmp .tif .tiff .mp3 .mp4 .m4a .mov .avi .mkv .webm .ogg .wav .flac
	.zip .gz .tgz .bz2 .xz .zst .7z .rar .tar .jar .whl .deb .rpm .dmg .exe .msi .apk .iso .wasm .woff .woff2 .ttf .otf
	.doc .xls .ppt`)

// Scope is a site's folder, narrowed or widened by patterns.
type Scope struct {
	// Subdomains counts the hosts below the site's as the site.
	Subdomains bool

	site, folder     string
	include, exclude []pattern
}

type pattern struct {
	*regexp.Regexp
	// rooted patterns say where on the site they apply, and whole ones on which site.
	rooted, whole bool
}

// New returns the scope of the folder that root names. An include pattern that
// spells out a path or a whole address also reaches beyond the folder.
func New(root *url.URL, include, exclude []string) (*Scope, error) {
	included, err := compile("include", include)
	if err != nil {
		return nil, err
	}
	excluded, err := compile("exclude", exclude)
	if err != nil {
		return nil, err
	}
	return &Scope{site: Site(root), folder: folderOf(root.Path), include: included, exclude: excluded}, nil
}

// Judge places a normalised address.
func (s *Scope) Judge(address *url.URL) Verdict {
	onSite := Site(address) == s.site || s.Subdomains && strings.HasSuffix(Site(address), "."+s.site)
	inFolder := onSite && strings.HasPrefix(address.Path+"/", s.folder)
	included := slices.ContainsFunc(s.include, func(p pattern) bool {
		switch {
		case inFolder, onSite && p.rooted, p.whole:
			return p.matches(address)
		}
		return false
	})
	format, _ := document.ByName(address.Path)
	switch {
	case !inFolder && !included:
		return Outside
	case len(s.include) > 0 && !included, slices.ContainsFunc(s.exclude, func(p pattern) bool { return p.matches(address) }):
		return Excluded
	case slices.Contains(assetExtensions, strings.ToLower(path.Ext(address.Path))):
		return Asset
	case format.Auxiliary && !s.Names(address):
		return Auxiliary
	}
	return Inside
}

// Names reports whether an include pattern picks an address out, and does not merely match the folder that it lies in.
func (s *Scope) Names(address *url.URL) bool {
	folder := &url.URL{Scheme: address.Scheme, Host: address.Host, Path: folderOf(strings.TrimSuffix(address.Path, "/"))}
	return slices.ContainsFunc(s.include, func(p pattern) bool { return p.matches(address) && !p.matches(folder) })
}

// Site is an address's host and port, without "www.".
func Site(address *url.URL) string { return strings.TrimPrefix(strings.ToLower(address.Host), "www.") }

// Root returns the folder that a crawl stays in, given the address asked for,
// the one that answered, and that page's links. "/docs" is a folder if it has
// pages below it, and a redirect to somewhere deeper does not narrow the crawl.
func Root(asked, answered *url.URL, links []string) *url.URL {
	root := &url.URL{Scheme: answered.Scheme, Host: answered.Host, Path: strings.TrimSuffix(asked.Path, "/") + "/"}
	if strings.HasPrefix(answered.Path, root.Path) {
		return root
	}
	root.Path = strings.TrimSuffix(answered.Path, "/") + "/"
	below := root.String()
	if !slices.ContainsFunc(links, func(link string) bool { return len(link) > len(below) && strings.HasPrefix(link, below) }) {
		root.Path = folderOf(answered.Path)
	}
	return root
}

func folderOf(file string) string {
	return "/" + strings.TrimPrefix(file[:strings.LastIndexByte(file, '/')+1], "/")
}

func compile(field string, texts []string) ([]pattern, error) {
	if len(texts) > maxPatterns {
		return nil, page.Errorf(page.CodeInvalidRequest, "%s has %d patterns; the limit is %d", field, len(texts), maxPatterns)
	}
	patterns := make([]pattern, len(texts))
	for i, text := range texts {
		if text = strings.TrimSpace(text); text == "" || len(text) > maxPatternLength {
			return nil, page.Errorf(page.CodeInvalidRequest,
				"%s[%d] must have 1 to %d bytes; give a pattern such as /docs/*", field, i, maxPatternLength)
		}
		start := strings.TrimPrefix(text, "^")
		whole := strings.HasPrefix(start, "http://") || strings.HasPrefix(start, "https://") || strings.HasPrefix(start, "https?://")
		rooted := strings.HasPrefix(start, "/")
		expression, err := regexp.Compile(expressionOf(text, whole || rooted))
		if err != nil {
			return nil, page.Errorf(page.CodeInvalidRequest,
				"%s[%d] is not a valid pattern (%v); give one such as /docs/*", field, i, err)
		}
		patterns[i] = pattern{Regexp: expression, rooted: rooted, whole: whole}
	}
	return patterns, nil
}

func expressionOf(text string, anchored bool) string {
	expression := text
	if !strings.HasPrefix(text, "^") && !strings.Contains(text, ".*") && !strings.Contains(text, `\`) {
		glob, ends := strings.CutSuffix(text, "$")
		// In a shell, "/**/" also matches a single slash.
		expression = strings.NewReplacer(`/\*\*/`, "/(?:.*/)?", `\*`, ".*").Replace(regexp.QuoteMeta(glob))
		if ends {
			expression += "$"
		}
	}
	if anchored {
		return "^(?:" + expression + ")"
	}
	return expression
}

// matches tries the address with and without its escapes, as people write either.
func (p pattern) matches(address *url.URL) bool {
	text := address.String()
	if !p.whole {
		text = strings.TrimPrefix(text, address.Scheme+"://"+address.Host)
	}
	if p.MatchString(text) {
		return true
	}
	plain, err := url.PathUnescape(text)
	return err == nil && plain != text && p.MatchString(plain)
}
