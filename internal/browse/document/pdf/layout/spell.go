package layout

import (
	"html"
	"slices"
	"strings"

	"semantic-browser/internal/browse/document/pdf/geom"
)

// In ems of the line: type under scriptScale is a power or an index, if its foot is scriptShift off the line's
// and it is within scriptGap of the word before.
const scriptScale, scriptShift, scriptGap = 0.88, 0.08, 0.15

// run is text with one link and one position.
type run struct {
	text, link string
	// tag is "sup", "sub" or empty.
	tag string
	// page is set on the runs that are on a later page than their block's start.
	page int
}

func textsOf(runs []run) []string {
	texts := make([]string, len(runs))
	for i, run := range runs {
		texts[i] = run.text
	}
	return texts
}

// add appends a run. A space before it is within a link or a power only if that goes on.
func add(runs []run, space string, next run) []run {
	if len(runs) == 0 {
		return append(runs, next)
	}
	last := &runs[len(runs)-1]
	switch {
	case last.link == next.link && last.tag == next.tag && last.page == next.page:
		last.text += space + next.text
		return runs
	case last.link == "" && last.tag == "":
		last.text += space
	case next.link == "" && next.tag == "":
		next.text = space + next.text
	case space != "":
		runs = append(runs, run{text: space, page: last.page})
	}
	return append(runs, next)
}

// runsOf spells a line in the order of reading.
func runsOf(line geom.Phrase, mirrored, rightToLeft bool) []run {
	words := line.Words
	if mirrored {
		words = slices.Clone(words)
		slices.Reverse(words)
	}
	var runs []run
	for i, word := range words {
		next, space := run{text: word.Text, link: word.Link}, ""
		if i > 0 && geom.Spaced(words[i-1], word) {
			space = " "
		}
		shift := (line.Bottom - 0.22*line.Height() - (word.Bottom - 0.22*word.Height())) / line.Size
		isClose := i == 0 || -words[i-1].OverlapX(word.Box) < scriptGap*line.Size
		switch script := word.Size < scriptScale*line.Size && word.Turn == 0; {
		case script && shift > 2*scriptShift && i == 0 && len(words) > 1:
			next.text += " " // The number of a footnote, before its text.
		case script && shift > 2*scriptShift && isClose:
			next.tag, space = "sup", ""
		case script && shift < -scriptShift && isClose:
			next.tag, space = "sub", ""
		}
		runs = add(runs, space, next)
	}
	return inLogicalOrder(runs, rightToLeft)
}

// spell joins lines into the markup of one paragraph, which starts on the page with the given number.
func (v *vocabulary) spell(lines []line, number int) string {
	phrases := (&block{lines: lines}).phrases()
	rightToLeft := readsRightToLeft(phrases)
	var runs []run
	for _, line := range lines {
		for i, next := range runsOf(line.Phrase, line.sheet.mirrored, rightToLeft) {
			space := ""
			if i == 0 && len(runs) > 0 {
				last := &runs[len(runs)-1]
				last.text, space = v.joint(last.text, next.text)
			}
			if line.sheet.Number != number {
				next.page = line.sheet.Number
			}
			runs = add(runs, space, next)
		}
	}
	return markupOf(runs)
}

func markupOf(runs []run) string {
	var markup strings.Builder
	for _, run := range runs {
		if run.text == "" {
			continue
		}
		text := html.EscapeString(strings.ReplaceAll(run.text, softHyphen, "-"))
		if run.tag != "" {
			text = "<" + run.tag + ">" + text + "</" + run.tag + ">"
		}
		if run.link != "" {
			text = `<a href="` + html.EscapeString(run.link) + `">` + text + "</a>"
		}
		if run.page != 0 {
			text = "<span" + pageAttribute(run.page) + ">" + text + "</span>"
		}
		markup.WriteString(text)
	}
	return markup.String()
}
