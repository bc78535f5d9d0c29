package segment

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

// style is what CSS declarations say about an element's text.
type style struct {
	hidden, shown, keepsSpace, raised bool
	// display is "block", "inline", or empty when it is not declared.
	display string

	transparent, animated, tiny, flat, clips bool
}

// offScreenPixels is further left or up than a layout ever shifts what it means to show.
const offScreenPixels = -999

// declare applies a list of declarations.
func (s *style) declare(declarations string) {
	for property, value := range declared(declarations) {
		switch property {
		case "display":
			s.declareDisplay(keyword(value))
		case "visibility":
			s.hidden, s.shown = s.hidden || keyword(value) == "hidden", s.shown || keyword(value) == "visible"
		case "white-space":
			value = keyword(value)
			s.keepsSpace = strings.HasPrefix(value, "pre") || value == "break-spaces"
		case "vertical-align":
			s.raised = keyword(value) == "super"
		case "left", "top", "text-indent":
			s.hidden = s.hidden || length(value) <= offScreenPixels
		case "opacity":
			s.transparent = length(value) == 0
		case "transform", "transition", "animation", "will-change":
			s.animated = true
		case "font-size":
			s.tiny = length(value) == 0
		case "height", "max-height", "width":
			s.flat = s.flat || length(value) == 0
		case "overflow":
			s.clips = keyword(value) == "hidden"
		}
	}
}

// length is NaN for what is no number.
func length(value string) float64 {
	number, err := strconv.ParseFloat(strings.TrimRight(keyword(value), "pxremt%"), 64)
	if err != nil {
		return math.NaN()
	}
	return number
}

func (s *style) mayHide() bool { return s.hidden || s.transparent || s.tiny || s.flat && s.clips }

// maxObscuredBytes is the most text that is taken to be transparent for good.
// Whole sections start so only to fade in.
const maxObscuredBytes = 2000

// obscures reports whether an element's text is there, but too faint or small to read.
func (s *style) obscures(e *element) bool {
	switch {
	case s.flat && s.clips:
		return true
	case s.tiny:
		// Children set their own size.
		return e.FirstChild == e.LastChild && e.FirstChild != nil && e.FirstChild.Type == html.TextNode
	case s.transparent && !s.animated:
		_, short := ShortText(e.Node, maxObscuredBytes)
		return short && !slices.ContainsFunc(e.Attr, func(attr html.Attribute) bool { return strings.HasPrefix(attr.Key, "data-") })
	}
	return false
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
