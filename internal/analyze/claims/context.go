package claims

import (
	"slices"
	"strings"

	"semantic-browser/internal/analyze/claims/judge"
	"semantic-browser/internal/analyze/linear"
	"semantic-browser/internal/page"
	"semantic-browser/internal/text"
	"semantic-browser/internal/text/sentence"
)

const (
	// Each claim repeats its headings, so they are cut to a long title's length, and to the nearest two.
	maxHeadingBytes, nearestHeadings = 160, 2
	// An antecedent is among so many of the last mentions, or those of the page's opening.
	recentMentions, openingMentions = 12, 2
	// anaphorReach, in tokens, passes an opening phrase such as "In 2019,".
	anaphorReach = 6
)

var antecedents = judge.Model("antecedent")

// anaphors gives each word that can point back its class, and the types that agree with it. The site's name has no type.
var anaphors = []struct {
	class  string
	words  map[string]bool
	agrees []page.EntityType
}{
	{"he", sentence.Set(`he his he's she her she's`), []page.EntityType{page.EntityPerson}},
	{"it", sentence.Set(`it its it's`), things},
	{"they", sentence.Set(`they their they're`), []page.EntityType{page.EntityOrganization, page.EntityProduct}},
	{"we", sentence.Set(`we our we're we've`), []page.EntityType{page.EntityOrganization, ""}},
	{"the", sentence.Set(`the this`), things},
}

var things = []page.EntityType{page.EntityOrganization, page.EntityLocation, page.EntityProduct, page.EntityEvent, page.EntityOther}

// headings returns the title and the headings over a block, as "Kettle K2 › Size".
func (f *finder) headings(block *page.Block, more ...string) string {
	below := slices.DeleteFunc(slices.Clone(block.Path), func(heading string) bool { return strings.EqualFold(heading, f.Title) })
	return joinClipped(slices.Compact(slices.Concat([]string{f.Title}, below[max(0, len(below)-nearestHeadings):], more)), " › ")
}

// rowContext adds the names of a row's columns, as "Plans: Name | Price".
func (f *finder) rowContext(block *page.Block, columns []int) string {
	var names []string
	for _, column := range columns {
		if column < len(block.Table.Columns) {
			names = append(names, block.Table.Columns[column])
		}
	}
	parts := []string{f.headings(block, block.Table.Caption), joinClipped(names, " | ")}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": ")
}

func joinClipped(parts []string, separator string) string {
	var kept []string
	for _, part := range parts {
		if part = strings.Join(strings.Fields(text.Abridge(part, maxHeadingBytes)), " "); part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, separator)
}

// Antecedent is a name that a claim may point back at, as the model sees it.
type Antecedent struct {
	Entity   *page.Entity
	Features []string
}

// place gives a statement its context, and returns the class of its anaphor, if any. Call it for each, in order.
func (f *finder) place(claim *Draft) (anaphor string, isResolved bool) {
	claim.Context = f.headings(&f.Blocks[claim.block])
	if at, kind := anaphorIn(claim.prose.Tokens); kind >= 0 {
		anaphor, claim.Antecedents = anaphors[kind].class, f.antecedentsOf(claim, at, kind)
	}
	var highest float32
	for _, candidate := range claim.Antecedents {
		if score := antecedents().Score(candidate.Features); score > highest {
			highest, claim.Context = score, candidate.Entity.Name
		}
	}
	claim.pointsBack = highest > 0 || anaphor != "" && anaphor != "the" && anaphor != "we"
	const article = len("The ")
	for _, m := range mentionsIn(f.mentions, page.Span{claim.Span.Start(), claim.Span.Start() + article + 1}) {
		f.subject = m
	}
	return anaphor, highest > 0
}

// anaphorIn returns the place of the word by which a sentence may point back, and its index in anaphors, or -1.
func anaphorIn(tokens []sentence.Token) (at, kind int) {
	comma := slices.IndexFunc(tokens[:min(len(tokens), anaphorReach)], func(t sentence.Token) bool { return t.Text == "," })
	for _, at := range []int{0, comma + 1} {
		for kind := 0; kind < len(anaphors) && at+2 < len(tokens); kind++ {
			if anaphors[kind].words[tokens[at].Lower] && !tokens[at+1].IsCapitalized() {
				return at, kind
			}
		}
	}
	return 0, -1
}

func (f *finder) antecedentsOf(claim *Draft, at, kind int) (weighed []Antecedent) {
	tokens, block := claim.prose.Tokens, &f.Blocks[claim.block]
	anaphor, next := anaphors[kind], tokens[at+1].Lower
	opening := page.Span{claim.Span.Start(), claim.Span.Start() + tokens[at].Start}
	earlier, later := mentionsIn(f.mentions, page.Span{0, opening.End()}), mentionsIn(f.mentions, page.Span{opening.End(), claim.Span.End()})
	recent := slices.Clone(earlier[max(0, len(earlier)-recentMentions):])
	slices.Reverse(recent)
	site := mention{entity: &page.Entity{Name: text.Abridge(f.Site, maxHeadingBytes)}}
	for _, m := range slices.Concat(recent, earlier[:min(len(earlier), openingMentions)], []mention{site}) {
		name := m.entity.Name
		if name == "" || !slices.Contains(anaphor.agrees, m.entity.Type) || slices.ContainsFunc(weighed, func(a Antecedent) bool { return a.Entity == m.entity }) {
			continue
		}
		traits := linear.Steps([]string{"type " + string(m.entity.Type), string(claim.Stance)}, "rank", float64(len(weighed)), 0, 1, 2)
		traits = linear.Steps(traits, "far", float64(opening.End()-m.span.End()), 60, 120, 200, 400, 1000)
		traits = linear.Steps(traits, "often", float64(len(m.entity.Mentions)), 1, 3, 8, 20)
		for trait, holds := range map[string]bool{
			"block":   block.Span.Contains(m.span),
			"subject": f.subject.entity == m.entity,
			"topic":   f.subject.entity == m.entity && block.Span.Contains(f.subject.span),
			"title":   strings.Contains(f.Title, name),
			"site":    strings.Contains(f.Site, name),
			"heading": len(block.Path) > 0 && strings.Contains(block.Path[len(block.Path)-1], name),
			"named":   slices.ContainsFunc(later, func(other mention) bool { return other.entity == m.entity }),
		} {
			if holds {
				traits = append(traits, trait)
			}
		}
		slices.Sort(traits)
		phrase := tokens[at].Lower + " " + next
		features := []string{"t " + anaphor.class, "phrase " + phrase, "phrase " + phrase + " " + string(m.entity.Type), "then " + anaphor.class + " " + tokens[at+2].Lower}
		for _, trait := range traits {
			features = append(features, "t "+trait, "tt "+anaphor.class+" "+trait)
		}
		weighed = append(weighed, Antecedent{m.entity, features})
	}
	return weighed
}
