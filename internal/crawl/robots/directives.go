package robots

import (
	"slices"
	"strings"
)

// Directives are what a page asks of crawlers.
type Directives struct{ NoIndex, NoFollow bool }

// valuedDirectives take a value after a colon. Any other word before a colon names a crawler.
var valuedDirectives = []string{"max-snippet", "max-image-preview", "max-video-preview", "unavailable_after"}

// ParseDirectives reads the values of robots meta tags and X-Robots-Tag
// headers, leaving out what they say to other crawlers than product. Each line
// of a value is a header of its own.
func ParseDirectives(product string, values ...string) Directives {
	var found Directives
	for value := range strings.Lines(strings.Join(values, "\n")) {
		addressed := true
		for item := range strings.SplitSeq(strings.ToLower(value), ",") {
			if name, rest, ok := strings.Cut(item, ":"); ok {
				if name = strings.TrimSpace(name); slices.Contains(valuedDirectives, name) || strings.Contains(name, " ") {
					continue
				}
				addressed, item = strings.EqualFold(name, product) || name == "*", rest
			}
			if !addressed {
				continue
			}
			for word := range strings.FieldsSeq(strings.ReplaceAll(item, ";", " ")) {
				found.NoIndex = found.NoIndex || word == "noindex" || word == "none"
				found.NoFollow = found.NoFollow || word == "nofollow" || word == "none"
			}
		}
	}
	return found
}
