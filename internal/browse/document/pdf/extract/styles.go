package extract

import (
	"cmp"
	"io"
	"math"
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"semantic-browser/internal/browse/document/pdf/geom"
	"semantic-browser/internal/page"
)

// zoom is the largest that pdftohtml allows.
const zoom = 3

// textRun is a stretch of a line in one font. It starts at Left, and has no width if it runs up or down.
type textRun struct {
	geom.Box
	geom.Style
	upsideDown bool
	// text has no spaces, and the links' ranges are of its bytes.
	text  string
	links []link
	// used is how much of text has been matched with words.
	used int
}

type link struct {
	start, end int
	address    string
}

var (
	boldName   = regexp.MustCompile(`(?i:bold|black|heavy|demi|-medi(?:ital)?$|cmbx|sfbx)|[-.,](?:B|Bd|BI|BdIt|Sb)$`)
	italicName = regexp.MustCompile(`(?i:ital|oblique|cmti)|It$|[-.,]B?I$`)
)

// parseStyles reads the output of pdftohtml -xml, and gives the pages' words their styles, links and turns.
func parseStyles(r io.Reader, pages []geom.Page) {
	var (
		fonts   = map[string]geom.Style{}
		current *geom.Page
		runs    []textRun
		inText  bool
		address string
	)
	for token := range tokens(r) {
		measure := func(name string) float64 { return number(attribute(token, name)) / zoom }
		switch tagOf(token) {
		case "page":
			if at := int(number(attribute(token, "number"))); 1 <= at && at <= len(pages) {
				// These heed the page's rotation, and pdftotext's do not.
				current, runs, inText = &pages[at-1], nil, false
				current.Width, current.Height = measure("width"), measure("height")
			}
		case "/page":
			if current != nil {
				applyStyles(current.Words, runs)
			}
		case "fontspec":
			fonts[attribute(token, "id")] = styleOf(attribute(token, "family"), attribute(token, "color"), measure("size"))
		case "text":
			left, top, width := measure("left"), measure("top"), measure("width")
			box := point(left, top).Union(point(left+width, top+measure("height")))
			runs, inText = append(runs, textRun{Box: box, Style: fonts[attribute(token, "font")], upsideDown: width < -1}), true
		case "/text":
			inText, address = false, ""
		case "a":
			address = printable(attribute(token, "href"))
		case "/a":
			address = ""
		}
		if inText && token.Type == html.TextToken {
			runs[len(runs)-1].add(token.Data, address)
		}
	}
}

func styleOf(font, color string, size float64) geom.Style {
	font = strings.TrimSuffix(font[strings.IndexByte(font, '+')+1:], "-Identity-H")
	family := font
	if end := strings.IndexAny(font, "-,0123456789"); end > 0 {
		family = font[:end]
	}
	return geom.Style{
		Size: math.Abs(size), Family: strings.TrimSuffix(family, "MT"), Color: color,
		Bold: boldName.MatchString(font), Italic: italicName.MatchString(font),
	}
}

func (r *textRun) add(text, address string) {
	start := len(r.text)
	r.text += strings.Join(strings.FieldsFunc(text, unicode.IsSpace), "")
	if page.IsFollowable(address) {
		r.links = append(r.links, link{start, len(r.text), address})
	}
}

// linkOf returns the address of the run's next word.
func (r *textRun) linkOf(word string) string {
	if len(r.links) == 0 {
		return ""
	}
	start := r.used + max(0, strings.Index(r.text[r.used:], word))
	r.used = min(len(r.text), start+len(word))
	for _, link := range r.links {
		if link.start < r.used && start < link.end {
			return link.address
		}
	}
	return ""
}

// applyStyles gives each word the style of the run that it lies in.
func applyStyles(words []geom.Word, runs []textRun) {
	slices.SortStableFunc(runs, func(a, b textRun) int { return cmp.Compare(a.Top, b.Top) })
	between := func(top, bottom float64) []textRun {
		from := sort.Search(len(runs), func(i int) bool { return runs[i].Top >= top })
		return runs[from:max(from, sort.Search(len(runs), func(i int) bool { return runs[i].Top > bottom }))]
	}
	for i := range words {
		word := &words[i]
		if run := levelRun(*word, between(word.Top-word.Height(), word.Bottom)); run != nil {
			if word.Style, word.Link = run.Style, run.linkOf(word.Text); run.upsideDown {
				word.Turn = 2
			}
		} else if run := verticalRun(*word, between(word.Top-2*word.Width(), word.Bottom)); run != nil {
			// Most of a letter stands above its baseline.
			if word.Style, word.Turn = run.Style, 1; run.Left > word.MidX() {
				word.Turn = 3
			}
		} else if i > 0 && continuesLine(words[i-1], *word) {
			word.Style, word.Turn = words[i-1].Style, words[i-1].Turn
		}
	}
}

func levelRun(word geom.Word, runs []textRun) *textRun {
	var best *textRun
	least := 0.7 * word.Height()
	for i := range runs {
		run := &runs[i]
		misfit := math.Abs(run.Height() - word.Height())
		if !run.upsideDown {
			misfit += math.Abs(run.Top - word.Top)
		}
		if run.Width() > 0 && run.OverlapX(word.Box) >= word.Width()/2 && misfit < least {
			best, least = run, misfit
		}
	}
	return best
}

// verticalRun returns a run without width that starts where the word does.
func verticalRun(word geom.Word, runs []textRun) *textRun {
	for i, run := range runs {
		if run.Width() < 0.5 && word.Left < run.Left && run.Left < word.Right && geom.Near(run.Height(), word.Width(), 0.5) {
			return &runs[i]
		}
	}
	return nil
}

func continuesLine(before, word geom.Word) bool {
	if before.Turn%2 == 1 {
		return before.Transpose().Level(word.Transpose()) && geom.Near(before.Width(), word.Width(), 0.5)
	}
	return before.Level(word.Box) && geom.Near(before.Height(), word.Height(), 0.5)
}
