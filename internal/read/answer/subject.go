package answer

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"semantic-browser/internal/text/sentence"
)

var (
	sourcesHeading = regexp.MustCompile(`(?i)^\W*(?:sources?|references?|citations|bibliography|further reading)\W*$`)
	// labelled is a whole sentence behind a label in Title Case, such as "Key Takeaway:", which claims nothing.
	labelled = regexp.MustCompile(`^((?:\p{Lu}\pL* ?){1,4}): (\p{Lu}\S*(?: \S+){3,}\.)$`)
	pronoun  = regexp.MustCompile(`^(?:Its?|They|Their|He|His|She|Her)\b`)
	// openingName is the subject of "The Alpine Tent costs…", and of "Alpine Tent: $249".
	openingName = regexp.MustCompile(`^(?:The )?(\p{Lu}[\pL\d'’-]*(?: [\p{Lu}\d][\pL\d'’-]*)*)`)
)

func (s *splitter) enter(level int, heading string) {
	clear(s.headings[level:])
	s.headings[level], s.inSources = heading, sourcesHeading.MatchString(heading)
}

// contextOf returns the bullets and then the headings above a block, innermost first.
func (s *splitter) contextOf(block ast.Node) (context []string) {
	const deepest = 8 // ancestors, which is three lists
	for node, steps := block.Parent(), 0; node != nil && steps < deepest; node, steps = node.Parent(), steps+1 {
		if list, isList := node.(*ast.List); isList && list.PreviousSibling() != nil && list.PreviousSibling().Kind() != ast.KindHeading {
			// A lead-in, such as "**Alpine Tent**:", or the outer item.
			if lines := list.PreviousSibling().Lines(); lines.Len() == 1 {
				context = append(context, openingName.FindString(string(s.read(list.PreviousSibling()).text)))
			}
		}
	}
	for _, heading := range slices.Backward(s.headings[:]) {
		context = append(context, heading)
	}
	for i := range context {
		context[i] = strings.TrimPrefix(strings.Trim(context[i], ": "), "The ")
	}
	return slices.DeleteFunc(context, func(subject string) bool { return subject == "" })
}

// needsSubject is true of a sentence that opens with a pronoun, and of a fragment such as "Price: $399".
func needsSubject(said string) bool { return pronoun.MatchString(said) || !sentence.Ends(said) }

// subjectsAfter returns what a pronoun may stand for, once a sentence has been read.
func subjectsAfter(said string, before, context []string) []string {
	if needsSubject(said) {
		return before
	}
	if name := openingName.FindStringSubmatch(said); name != nil && name[1] != "The" {
		return append([]string{name[1]}, context...)
	}
	return nil
}
