package claims

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"semantic-browser/internal/analyze/until"
	"semantic-browser/internal/page"
	"semantic-browser/internal/text/sentence"
)

const exhibitPattern = `(?i)\b(table|tab\.|figure|fig\.?|chart)[ \x{a0}]?([a-z]?\d+(?:[.-]\d+)*|(?-i:[IVX]+\b))`

var (
	exhibitName  = regexp.MustCompile(exhibitPattern)
	exhibitLabel = regexp.MustCompile(`^` + exhibitPattern)
	// exhibitNearby matches "the table below" and "the following figure".
	exhibitNearby = regexp.MustCompile(`(?i)\b(?:(table|figure|chart|graph|diagram) (above|below)|(following|above|below) (table|figure|chart|graph|diagram))\b`)
)

// nearbyBlocks is how far "the table below" may be.
const nearbyBlocks = 4

type mention struct {
	entity *page.Entity
	span   page.Span
}

// refer relates each claim to the entities that it names, and to the tables and figures that it points at.
func (f *finder) refer(ctx context.Context, out *relations, s *site) {
	exhibits := f.exhibits()
	for _, claim := range until.Done(ctx, f.claims) {
		for _, named := range mentionsIn(f.mentions, claim.Span) {
			out.add(page.RelationRefersTo, claim.ID, named.entity.ID)
		}
		if claim.prose == nil {
			continue
		}
		for _, link := range linksIn(&f.Blocks[claim.block], claim.Span) {
			fragment, staysHere := s.fragmentOf(link.URL)
			if at, known := s.byAnchor[fragment]; staysHere && known && kindOf(&f.Blocks[at]) != "" {
				out.add(page.RelationRefersTo, claim.ID, f.exhibitAt(at))
			}
		}
		if !exhibitWords.In(claim.prose.Tokens) {
			continue
		}
		for _, name := range exhibitName.FindAllStringSubmatch(claim.Text, -1) {
			out.add(page.RelationRefersTo, claim.ID, exhibits[exhibitKey(name)])
		}
		if hint := exhibitNearby.FindStringSubmatch(claim.Text); hint != nil {
			out.add(page.RelationRefersTo, claim.ID, f.nearby(claim.block, hint[1]+hint[4], strings.EqualFold(hint[2]+hint[3], "above")))
		}
	}
}

var exhibitWords = sentence.NewPhrases(`table, tab, figure, fig, chart, graph, diagram`)

func mentionsIn(mentions []mention, span page.Span) []mention {
	return startingIn(mentions, span, func(m mention) page.Span { return m.span })
}

func mentionsOf(entities []page.Entity) []mention {
	var mentions []mention
	for i := range entities {
		for _, place := range entities[i].Mentions {
			mentions = append(mentions, mention{&entities[i], place.Span})
		}
	}
	slices.SortStableFunc(mentions, func(a, b mention) int { return cmp.Compare(a.span.Start(), b.span.Start()) })
	return mentions
}

// exhibits maps "table 2" to the id of the block with that label, or to "" if several have it.
func (f *finder) exhibits() map[string]string {
	ids := map[string]string{}
	for i := range f.Blocks {
		block, caption := &f.Blocks[i], f.Blocks[i].Text
		if block.Table != nil {
			caption = block.Table.Caption
		}
		label := exhibitLabel.FindStringSubmatch(caption)
		// A paragraph is a caption in "Table 2: Sales", but not in "Table 2 shows sales".
		if label == nil || block.Kind == page.KindParagraph && block.Role != page.RoleFigure && strings.IndexAny(caption[len(label[0]):]+".", ".:") != 0 {
			continue
		}
		key, id := exhibitKey(label), f.exhibitAt(i)
		if other, taken := ids[key]; taken && other != id {
			id = ""
		}
		ids[key] = id
	}
	return ids
}

func exhibitKey(name []string) string { return strings.ToLower(name[1][:1] + name[2]) }

// exhibitAt returns the id of the block, or of the table whose caption it is.
func (f *finder) exhibitAt(at int) string {
	block := &f.Blocks[at]
	if label := exhibitLabel.FindStringSubmatch(block.Text); block.Kind != page.KindTable {
		for _, beside := range []int{at + 1, at - 1} {
			if beside < 0 || beside >= len(f.Blocks) || f.Blocks[beside].Table == nil {
				continue
			}
			if caption := f.Blocks[beside].Table.Caption; caption == block.Text || caption == "" && label != nil && exhibitKey(label)[0] == 't' {
				return f.Blocks[beside].ID
			}
		}
	}
	return block.ID
}

// kindOf returns "table", "figure" or "".
func kindOf(block *page.Block) string {
	switch {
	case block.Kind == page.KindTable:
		return "table"
	case block.Kind == page.KindCaption, block.Role == page.RoleFigure:
		return "figure"
	}
	return ""
}

func (f *finder) nearby(from int, word string, above bool) string {
	kind, step := "figure", 1
	if strings.EqualFold(word, "table") {
		kind = "table"
	}
	if above {
		step = -1
	}
	for distance := range nearbyBlocks {
		if at := from + step*(distance+1); at >= 0 && at < len(f.Blocks) && kindOf(&f.Blocks[at]) == kind {
			return f.exhibitAt(at)
		}
	}
	return ""
}
