package items

import (
	"cmp"
	"html"
	"iter"
	"regexp"
	"strings"
	"unicode/utf8"

	"semantic-browser/internal/analyze/metadata"
	"semantic-browser/internal/analyze/schema"
	"semantic-browser/internal/analyze/view"
	"semantic-browser/internal/page"
	"semantic-browser/internal/text/date"
)

// The facts of a thing stand within so many blocks before and after its name.
const blocksBefore, blocksAfter = 4, 16

// maxNameLength, in bytes, is beyond the longest names that shops give their goods.
const maxNameLength = 500

var tag = regexp.MustCompile(`</?[a-zA-Z][^<>]*>`)

// plain returns a declared text without the HTML that answers and steps often have.
func plain(declared string) string {
	if !strings.Contains(declared, "<") {
		return declared
	}
	return view.Squeeze(html.UnescapeString(tag.ReplaceAllString(declared, " ")))
}

// place returns where the page shows a declared value: in its own element, or else in the first of some spans.
func (f *finder) place(declared schema.Value, within ...page.Span) page.Span {
	if name := declared.Node.Value("name"); name.Element != nil {
		declared = name
	}
	if element := f.ElementOf(declared.Element); element != view.None && declared.Node == nil {
		span := f.Elements[element].Span
		if declared.Text == "" || view.Fold(f.Slice(span)) == view.Fold(declared.Text) {
			return span
		}
	}
	text := plain(declared.Name())
	for _, span := range within {
		if found, isShown := f.Locate(text, span); isShown {
			return found
		}
	}
	return page.Span{}
}

// line returns a declared name or phrase as the page shows it, or else as it is declared.
func (f *finder) line(declared schema.Value, within ...page.Span) page.Value {
	return cmp.Or(f.Line(f.place(declared, within...)), page.Value{Value: plain(declared.Name())})
}

// passage is line for a text that may have paragraphs.
func (f *finder) passage(declared schema.Value, within ...page.Span) page.Value {
	return cmp.Or(f.Passage(f.place(declared, within...)), page.Value{Value: plain(declared.Text)})
}

func (f *finder) lines(declared []schema.Value, within ...page.Span) []page.Value {
	values := make([]page.Value, min(len(declared), maxItems))
	for i := range values {
		values[i] = f.line(declared[i], within...)
	}
	return values
}

// prefer returns a declared value that the page shows, or else what the page shows in its place.
func (f *finder) prefer(field string, declared, shown page.Value) page.Value {
	if declared.Span.Len() > 0 || shown.Value == "" {
		return declared
	}
	if metadata.IsRewording(declared.Value, shown.Value) {
		return shown
	}
	return f.overrule(field, declared, shown)
}

// overrule is prefer for values that have only one wording, such as dates.
func (f *finder) overrule(field string, declared, shown page.Value) page.Value {
	if declared.Span.Len() > 0 {
		return declared
	}
	if declared.Value != "" {
		metadata.Overrule(&f.diagnostics, field, declared.Value, shown.Value)
	}
	return shown
}

// heading is the page's own, and zero if it has none.
func (f *finder) heading() page.Value {
	if f.Heading == view.None || len(f.Blocks[f.Heading].Text) > maxNameLength {
		return page.Value{}
	}
	return f.Line(f.Blocks[f.Heading].Span)
}

// isTitled reports whether the page's heading is a thing's name, or a rewording of it.
func (f *finder) isTitled(name string) bool {
	heading := f.heading().Value
	if heading == "" || name == "" || len(name) > maxNameLength {
		return false
	}
	a, b := view.Fold(name), view.Fold(heading)
	return strings.Contains(a, b) || strings.Contains(b, a) || metadata.IsRewording(name, heading)
}

// subjectName returns the name of the thing that the page is about.
func (f *finder) subjectName(field string, declared schema.Value) page.Value {
	heading := f.heading()
	if heading.Value == "" {
		return f.line(declared, f.own, f.Whole())
	}
	name := f.line(declared, heading.Span)
	if name.Span.Len() == 0 && !f.isTitled(name.Value) {
		name = f.line(declared, f.own)
	}
	if name.Span.Len() == 0 && f.isTitled(name.Value) {
		return heading
	}
	return f.prefer(field, name, heading)
}

// around returns the blocks that hold the facts of a thing with a name. It is empty for a name that is not shown.
func (f *finder) around(name page.Value) page.Span {
	if name.Span.Len() == 0 {
		return page.Span{}
	}
	block := f.BlockAt(name.Span.Start())
	return f.Around(block-blocksBefore, block+blocksAfter)
}

// after returns the blocks that follow the name of one of several things.
func (f *finder) after(name page.Value) page.Span {
	if name.Span.Len() == 0 {
		return page.Span{}
	}
	block := f.BlockAt(name.Span.Start())
	return f.Around(block, block+blocksBefore)
}

var isoTime = regexp.MustCompile(`^\d{4}-\d\d-\d\dT\d\d:\d\d(?::\d\d)?$`)

// date returns a declared date, with its span if the day is shown. A local time stays as it is.
func (f *finder) date(declared string, within page.Span) page.Value {
	value := page.Value{Value: date.Parse(declared[:min(len(declared), view.MaxLine)], f.about.Language)}
	if value.Value == "" {
		return value
	}
	if isoTime.MatchString(declared) {
		value.Value = declared
	}
	for _, shown := range f.datesIn(within) {
		// A time with its zone may fall on another day where the page is read.
		isClose := strings.Contains(value.Value, "T") && !isoTime.MatchString(declared) && view.AreClose(shown.Value, value.Value)
		if isClose || dayOf(shown.Value) == dayOf(value.Value) {
			value.Span = shown.Span
			break
		}
	}
	return value
}

func dayOf(moment string) string {
	day, _, _ := strings.Cut(moment, "T")
	return day
}

func (f *finder) datesIn(span page.Span) (dates []page.Value) {
	for _, block := range f.BlocksIn(span) {
		for _, found := range f.Dates(block, f.about.Language) {
			if span.Contains(found.Span) {
				dates = append(dates, found)
			}
		}
	}
	return dates
}

const (
	// maxLabelLength, in code points, holds "Application deadline:".
	maxLabelLength = 24
	// maxLabelledBlocks reach past the story that a blog tells before its recipe.
	maxLabelledBlocks = 300
)

// labelled returns what the page's own content gives under the first of some
// labels: after a colon, in the next cell or in the next block.
func (f *finder) labelled(labels ...string) page.Value {
	if f.labels == nil {
		f.readLabels()
	}
	for _, label := range labels {
		if value, found := f.labels[label]; found {
			return value
		}
	}
	return page.Value{}
}

// A line such as "Serves 4 | Prep: 5 min" has several parts, each a label and a number with its units.
var (
	partEnd        = regexp.MustCompile(`\. |\.?[|·•]`)
	labelledNumber = regexp.MustCompile(`^ ?(\pL[\pL ]{2,24}?):? (\d+(?: \pL+(?: \d+ \pL+)?)?) ?$`)
)

// spacedNumber is in every match of labelledNumber, and is far cheaper to look for.
var spacedNumber = regexp.MustCompile(` \d`)

// partEnds returns where the parts of a line end, or nothing if none can hold a labelled number.
func partEnds(line string) [][]int {
	if !spacedNumber.MatchString(line) {
		return nil
	}
	return partEnd.FindAllStringIndex(line+"|", -1)
}

func (f *finder) readLabels() {
	f.labels = map[string]page.Value{}
	note := func(label string, span page.Span) {
		label = strings.ToLower(strings.Trim(label, ": "))
		if _, isKnown := f.labels[label]; !isKnown && span.Len() > 0 && span.Len() <= view.MaxLine {
			f.labels[label] = f.Line(span)
		}
	}
	first := f.BlockAt(f.own.Start())
	for i, block := range f.BlocksIn(f.Around(first, min(first+maxLabelledBlocks, f.BlockAt(f.own.End())+blocksBefore))) {
		if f.IsIn(f.ElementAt(block.Span), view.Chrome|view.Aside) {
			continue
		}
		for line := range f.linesOf(block) {
			text := f.Slice(line)
			start := 0
			for _, end := range partEnds(text[:min(len(text), view.MaxLine)]) {
				if at := labelledNumber.FindStringSubmatchIndex(text[start:min(end[0], len(text))]); at != nil {
					note(text[start+at[2]:start+at[3]], f.Part(line, start+at[4], start+at[5]))
				}
				start = min(end[1], len(text))
			}
			if end := strings.IndexAny(text, ":\t："); end > 0 && end <= maxLabelLength {
				_, size := utf8.DecodeRuneInString(text[end:])
				note(text[:end], f.Part(line, len(text)-len(strings.TrimLeft(text[end+size:], " \t")), len(text)))
			}
		}
		if block.Span.Len() <= maxLabelLength && i+1 < len(f.Blocks) {
			note(block.Text, f.Blocks[i+1].Span)
		}
	}
}

// linesOf yields the spans of a block's lines, which in a table are its rows.
func (f *finder) linesOf(block *page.Block) iter.Seq[page.Span] {
	return func(yield func(page.Span) bool) {
		start := block.Span.Start()
		for line := range strings.SplitSeq(block.Text, "\n") {
			length := utf8.RuneCountInString(line)
			if length > 0 && !yield(page.Span{start, start + length}) {
				return
			}
			start += length + 1
		}
	}
}
