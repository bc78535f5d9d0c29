package segment

import (
	"strconv"
	"strings"
)

// style is what CSS declarations say about an element's text.
type style struct {
	hidden, shown, keepsSpace bool
	// display is "block", "inline", or empty when it is not declared.
	display string
}

// offScreenPixels is further left or up than a layout ever shifts what it means to show.
const offScreenPixels = -999

// declare applies a list of declarations. Opacity is ignored, because pages
// fade most of what starts transparent in.
func (s *style) declare(declarations string) {
	for declarations != "" {
		var declaration string
		declaration, declarations, _ = strings.Cut(declarations, ";")
		property, value, _ := strings.Cut(declaration, ":")
		switch strings.ToLower(strings.TrimSpace(property)) {
		case "display":
			s.declareDisplay(keyword(value))
		case "visibility":
			s.hidden, s.shown = s.hidden || keyword(value) == "hidden", s.shown || keyword(value) == "visible"
		case "white-space":
			value = keyword(value)
			s.keepsSpace = value == "pre" || value == "pre-wrap" || value == "break-spaces"
		case "left", "top", "text-indent":
			length, err := strconv.ParseFloat(strings.TrimRight(keyword(value), "pxrem"), 64)
			s.hidden = s.hidden || err == nil && length <= offScreenPixels
		}
	}
}

func (s *style) declareDisplay(value string) {
	s.hidden, s.shown = value == "none", value != "none"
	switch value {
	case "block", "flex", "grid", "list-item", "table":
		s.display = "block"
	case "inline", "inline-block", "inline-flex":
		s.display = "inline"
	}
}

func keyword(value string) string {
	value, _, _ = strings.Cut(value, "!")
	return strings.ToLower(strings.TrimSpace(value))
}

