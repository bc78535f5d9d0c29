package scope

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
)

const (
	// maxLength is the longest address that a sitemap may hold.
	maxLength = 2048
	// Real paths and queries stay well below these; ones that grow with each click do not.
	maxSegments, maxParameters = 24, 12
	// maxRepeats allows /api/v1/api/v1/api, and ends a relative link that resolves ever deeper.
	maxRepeats = 3
	// A calendar links to its next month for ever. These many hops between pages of
	// one shape are followed: fewer when only the query differs.
	maxQueryStreak, maxPathStreak = 50, 250

	// MaxVariants bounds the addresses of one Family that combine parameters, as filters and sort orders do.
	MaxVariants = 500
)

var (
	digits    = regexp.MustCompile(`\d+`)
	indexFile = regexp.MustCompile(`(?i)^/(?:(?:index|default)\.(?:html?|php|aspx?))?$`)
)

// Trap says why an address looks like part of an endless space, or returns "".
// The streak is what Streak gave for it.
func Trap(address *url.URL, streak int) string {
	segments := strings.FieldsFunc(address.Path, func(char rune) bool { return char == '/' })
	switch {
	case len(address.String()) > maxLength:
		return fmt.Sprintf("the address is over %d bytes long", maxLength)
	case len(segments) > maxSegments:
		return fmt.Sprintf("the path is over %d folders deep", maxSegments)
	case strings.Count(address.RawQuery, "&") >= maxParameters:
		return fmt.Sprintf("the query has over %d parameters", maxParameters)
	case repeats(segments):
		return "the path repeats itself"
	case streak > maxPathStreak, streak > maxQueryStreak && address.RawQuery != "":
		return fmt.Sprintf("it continues a chain of %d like pages; set maxDepth to follow it further", streak)
	}
	return ""
}

func repeats(segments []string) bool {
	seen := map[string]int{}
	for _, segment := range segments {
		// Short numbers repeat by chance, as in /1/1/1/1.
		if seen[segment]++; seen[segment] > maxRepeats && strings.Trim(segment, "0123456789") != "" {
			return true
		}
	}
	return false
}

// Streak counts the hops between pages of one shape that lead to a link, given
// the streak of the page that it is on.
func Streak(from *url.URL, streak int, to *url.URL) int {
	if digits.ReplaceAllString(from.Path, "0") == digits.ReplaceAllString(to.Path, "0") {
		return streak + 1
	}
	return 0
}

// Family is what the spellings of a page have in common: its site and path,
// without query, final slash or index file.
func Family(address *url.URL) string {
	file, _, _ := strings.Cut(address.EscapedPath(), ";")
	if last := strings.LastIndexByte(file, '/'); last >= 0 && indexFile.MatchString(file[last:]) {
		file = file[:last]
	}
	return Site(address) + file
}

// IsVariant reports whether an address counts towards MaxVariants.
func IsVariant(address *url.URL) bool { return strings.Contains(address.RawQuery, "&") }
