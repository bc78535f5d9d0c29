package layout

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"semantic-browser/internal/analyze/logistic"
	"semantic-browser/internal/browse/document/pdf/geom"
	"semantic-browser/internal/browse/document/pdf/logit"
)

const (
	// maxHeadingLines tells a heading from a lead paragraph in large type.
	maxHeadingLines = 4
	// titleScale is how many times the body's size makes a heading one of the first level.
	titleScale = 1.6
	maxLevel   = 6
)

var sectionNumber = regexp.MustCompile(`^(?:(?:\d{1,2}|[A-Z]|[IVX]{1,4})(?:\.\d{1,2})*\.?|\pL+ \d{1,2}[.:]?)(?: |$)`)

func (s *sheet) findHeadings(body geom.Style, judge logit.Judge) {
	if len(s.Words) == 0 {
		return
	}
	largest := 0.0
	var prose geom.Tally
	for _, b := range s.blocks {
		if b.kind == paragraph && geom.HasLetters(b.text()) {
			largest = max(largest, b.style().Size)
		}
		if b.kind == paragraph && len(b.lines) > 1 {
			prose.Add(geom.WordsOf(b.phrases()))
		}
	}
	// Where tables or notes in small type hold most of the text, the page's prose is still no heading.
	if prose.Commonest.Size > body.Size && prose.Letters() > 300 {
		body = prose.Commonest
	}
	for i, b := range s.blocks {
		if b.kind != paragraph || len(b.lines) > maxHeadingLines || isContentsEntry(b.last().Phrase) {
			continue
		}
		text := b.text()
		if !geom.HasLetters(text) || geom.IsCaption(text) || geom.IsBullet(b.lines[0].First().Text) {
			continue
		}
		features := typeFeatures(b, body)
		features["largest"] = logistic.If(b.style().Size >= largest && b.style().Size > 1.1*body.Size)
		maps.Copy(features, wordingFeatures(text))
		maps.Copy(features, s.placeFeatures(i, body))
		features["plain"] *= 1 - features["capitals"] // Capitals are how a typewriter stresses.
		if judge(logit.Question{Kind: logit.Heading, Features: features, Text: [][]string{{text}}}) {
			b.kind = heading
		}
	}
}

// numberHeadings gives a heading the chapter's number that stands in large type over or beside it.
func (s *sheet) numberHeadings() {
	for i := 0; i+1 < len(s.blocks); i++ {
		number, title := s.blocks[i], s.blocks[i+1]
		if number.kind == heading {
			number, title = title, number
		}
		if title.kind != heading || number.kind != paragraph || !isNumber(strings.TrimSuffix(number.text(), ".")) {
			continue
		}
		isNear := number.Top < title.Bottom && number.Touches(title.Grow(s.Width, 0), 3*title.style().Size)
		if isNear && number.style().Size > 0.9*title.style().Size && title.style().Size > 1.2*s.usual.Size {
			number.lines[0].Style = title.style()
			title.Box, title.lines = title.Union(number.Box), slices.Concat(number.lines, title.lines)
			s.blocks = slices.Replace(s.blocks, i, i+2, title)
		}
	}
}

func typeFeatures(b *block, body geom.Style) logistic.Features {
	words := geom.WordsOf(b.phrases())
	style := geom.StyleOf(words)
	scale := math.Log2(style.Size / body.Size)
	bold := !body.Bold && geom.Share(words, func(word geom.Word) bool { return word.Bold }) > 0.8
	plain := sameSize(style, body) && !bold && style.Family == body.Family && style.Color == body.Color
	return logistic.Features{
		"larger":  logistic.Clamp(5*scale, 0, 1),
		"large":   logistic.Clamp(scale, 0, 1),
		"smaller": logistic.Clamp(-5*scale, 0, 1),
		"bold":    logistic.If(bold),
		"italic":  logistic.If(style.Italic),
		"family":  logistic.If(style.Family != body.Family),
		"color":   logistic.If(style.Color != body.Color),
		"plain":   logistic.If(plain && !style.Italic),
		"mixed": logistic.Clamp(3*geom.Share(words, func(word geom.Word) bool {
			return word.Bold != style.Bold || word.Italic != style.Italic || word.Family != style.Family
		}), 0, 1),
		"lines": float64(len(b.lines)-1) / maxHeadingLines,
		"link":  logistic.If(words[0].Link != ""),
	}
}

func wordingFeatures(text string) logistic.Features {
	chars, words := []rune(text), strings.Fields(text)
	letters := geom.Count(chars, unicode.IsLetter)
	return logistic.Features{
		"long":        logistic.Clamp(float64(len(chars)-40)/80, 0, 1),
		"tiny":        logistic.If(letters < 4 && geom.HasCase(text)),
		"capitals":    logistic.If(letters > 3 && geom.Count(chars, unicode.IsUpper) == letters),
		"titleCase":   geom.Share(words, func(word string) bool { return len(word) < 4 || !geom.StartsLower(word) }),
		"startsLower": logistic.If(geom.StartsLower(text)),
		"numbered":    logistic.If(sectionNumber.MatchString(text)),
		"fullStop":    logistic.If(strings.ContainsRune(".,;。", geom.LastRune(text))),
		"colon":       logistic.If(strings.HasSuffix(text, ":")),
		"endsInDigit": logistic.If(len(words) > 2 && unicode.IsDigit(geom.LastRune(text))),
		"signs":       logistic.Clamp(2*geom.Share(chars, func(c rune) bool { return !unicode.IsLetter(c) && c != ' ' }), 0, 1),
		"formula":     logistic.If(strings.ContainsAny(text, "=@|©") || strings.Contains(text, "://")),
	}
}

// placeFeatures describe where block i stands among the others.
func (s *sheet) placeFeatures(i int, body geom.Style) logistic.Features {
	b := s.blocks[i]
	style := b.style()
	features := logistic.Features{
		"atTop":      logistic.If(b.Bottom < 0.085*s.Height),
		"atFoot":     logistic.If(b.Top > 0.9*s.Height),
		"last":       logistic.If(i == len(s.blocks)-1),
		"spaceAbove": 1,
		"turned":     logistic.If(b.lines[0].First().Turn != 0),
	}
	if i > 0 {
		before := s.blocks[i-1]
		if before.OverlapX(b.Box) > 0 && before.Top < b.Top {
			features["spaceAbove"] = logistic.Clamp((b.Top-before.Bottom)/body.Size/1.5, 0, 1)
		}
		if before.kind != tabular {
			features["likeBefore"] = logistic.If(before.last().Style == style)
			features["afterCaption"] = logistic.If(geom.IsCaption(before.text()) && b.Top-before.Bottom < style.Size)
		}
	}
	if i+1 < len(s.blocks) {
		next := s.blocks[i+1]
		gap := (next.Top - b.Bottom) / style.Size
		under := next.OverlapX(b.Box) > 0 && gap > -0.5
		features["spaceBelow"] = 1
		if under {
			features["spaceBelow"] = logistic.Clamp((gap-1)/3, 0, 1)
		}
		if next.kind == tabular {
			features["overTable"] = 1
		} else {
			features["likeNext"] = logistic.If(next.style() == style)
			features["overProse"] = logistic.If(under && next.lines[0].IsWide() && next.style().Size <= style.Size)
			features["overLarger"] = logistic.If(next.style().Size > 1.1*style.Size)
		}
	}
	features["beside"] = logistic.If(slices.ContainsFunc(s.blocks, func(other *block) bool {
		return other != b && len(other.lines) == 1 && other.Level(b.Box) && !other.lines[0].IsWide()
	}))
	return features
}

// rankHeadings gives headings their levels: by the size and weight of their type, and then by the
// depth of their numbers.
func rankHeadings(sheets []*sheet, body geom.Style) {
	type rank struct{ size, light, depth float64 }
	ranked := map[rank][]*block{}
	for _, s := range sheets {
		for _, b := range slices.Concat(s.blocks, s.aside) {
			if b.kind == heading {
				number := strings.TrimRight(sectionNumber.FindString(b.text()), ". ")
				key := rank{math.Round(b.style().Size), logistic.If(!b.style().Bold), float64(strings.Count(number, "."))}
				ranked[key] = append(ranked[key], b)
			}
		}
	}
	ranks := slices.SortedFunc(maps.Keys(ranked), func(a, b rank) int {
		return cmp.Or(cmp.Compare(b.size, a.size), cmp.Compare(a.depth, b.depth), cmp.Compare(a.light, b.light))
	})
	level := 1
	for i, key := range ranks {
		if i == 0 && key.size < titleScale*body.Size && len(ranked[key]) > 1 {
			level++
		}
		for _, b := range ranked[key] {
			b.level = min(level, maxLevel)
		}
		// The lines of a title page each have a size of their own, and must not use up the levels.
		if level == 1 || len(ranked[key]) > 1 || len(ranks) <= maxLevel {
			level++
		}
	}
}
