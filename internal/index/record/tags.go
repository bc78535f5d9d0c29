package record

import (
	"net"
	"net/url"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"semantic-browser/internal/index"
	"semantic-browser/internal/page"
	"semantic-browser/internal/text"
)

// Tag is an exact value by which records are filtered or counted.
type Tag struct {
	Field Field
	Value string
}

// Field is a kind of Tag.
type Field string

// The fields that can be counted. They are named as in a query's Facets.
const (
	FieldHost   Field = "host"
	FieldLabel  Field = "label"
	FieldLang   Field = "lang"
	FieldKind   Field = "kind"
	FieldEntity Field = "entity"
	FieldType   Field = "type"
)

// The fields that only filter.
const (
	fieldHostAndPort Field = "port"
	fieldLangRange   Field = "range"
	fieldMention     Field = "mention"
	fieldSpace       Field = "space"
	fieldEnglish     Field = "english"
)

// Facets lists the fields that can be counted.
var Facets = []Field{FieldHost, FieldLabel, FieldLang, FieldKind, FieldEntity, FieldType}

func originTags(origin *index.Origin) []Tag {
	tags := make([]Tag, 0, 5+len(origin.Labels))
	if origin.Host != "" {
		tags = append(tags, Tag{FieldHost, origin.Host})
	}
	if address, err := url.Parse(origin.URL); err == nil && address.Port() != "" {
		tags = append(tags, Tag{fieldHostAndPort, net.JoinHostPort(origin.Host, address.Port())})
	}
	for _, label := range origin.Labels {
		tags = append(tags, Tag{FieldLabel, label})
	}
	if origin.Lang != "" {
		tags = append(tags, Tag{FieldLang, origin.Lang})
	}
	// A page in zh-Hant-TW is found by zh-Hant and by zh as well.
	for lang := langTag(origin.Lang).Value; lang != ""; lang = lang[:max(0, strings.LastIndexByte(lang, '-'))] {
		tags = append(tags, Tag{fieldLangRange, lang})
	}
	return tags
}

// spaceTag marks the vectors that one model made for one collection, so a search never meets another's.
func spaceTag(model, slug string) Tag { return Tag{fieldSpace, model + " " + slug} }

// englishTag marks the vectors of pages that may be in English.
var englishTag = Tag{fieldEnglish, "yes"}

// maxAddressBytes is as much of a URL as a prefix can be compared with.
const maxAddressBytes = 2048

// addressOf spells a URL, or the start of one, with its origin in lower case and without escapes.
func addressOf(address string) string {
	scheme, rest, _ := strings.Cut(address, "://")
	host, path := rest, ""
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		host, path = rest[:end], rest[end:]
	}
	origin := strings.ToLower(scheme + "://" + host)
	if path != "" { // The host is whole, so it has one spelling.
		origin = strings.TrimSuffix(page.NormalizeURL(origin), "/")
	}
	if unescaped, err := url.PathUnescape(path); err == nil && utf8.ValidString(unescaped) {
		path = unescaped
	}
	return text.Clip(origin+path, maxAddressBytes)
}

// hostTag spells a host as DocumentsOf does.
func hostTag(host string) Tag {
	if net.ParseIP(host) != nil {
		return Tag{FieldHost, strings.ToLower(host)}
	}
	address, err := url.Parse(page.NormalizeURL("http://" + host))
	switch {
	case err != nil || strings.ContainsAny(host, "/?#@"):
		return Tag{FieldHost, host}
	case address.Port() == "" || address.Port() == "443":
		return Tag{FieldHost, address.Hostname()}
	default:
		return Tag{fieldHostAndPort, address.Host}
	}
}

func langTag(lang string) Tag {
	const longest = 35 // What RFC 5646 asks a buffer to hold.
	lang = strings.ToValidUTF8(lang[:min(len(lang), longest)], "")
	return Tag{fieldLangRange, strings.ToLower(strings.ReplaceAll(lang, "_", "-"))}
}

// mentionTag matches an entity's id or name in any case.
func mentionTag(idOrName string) Tag {
	return Tag{fieldMention, strings.ToLower(norm.NFC.String(strings.Join(strings.Fields(idOrName), " ")))}
}
