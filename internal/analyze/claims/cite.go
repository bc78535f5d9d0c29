package claims

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"semantic-browser/internal/page"
	"semantic-browser/internal/sentence"
)

var (
	bareURL = regexp.MustCompile(`https?://[^\s<>"\]]*[^\s<>"\].,;:!?)'”]`)
	// noteMark is "[3]" in a sentence, and noteLabel "[3]" or "3." before a footnote.
	noteMark  = regexp.MustCompile(`\[\^?(\d{1,3}(?:, ?\d{1,3})*)\]`)
	noteLabel = regexp.MustCompile(`^(?:\[\^?(\d{1,3})\]|(\d{1,3})[.)]? )`)

	noteHeadings = sentence.NewPhrases(`references, notes, footnotes, endnotes, sources, citations, bibliography, works cited`)
	sourceWords  = sentence.NewPhrases(`report, reported, study, survey, source, paper, research, census, poll, analysis, statement,
		announcement, announced, filing, press release, according to, said, wrote, found`)
	// topicFolders hold pages about a word, not sources for a statement.
	topicFolders = sentence.Set(`wiki tag tags topic topics category categories author authors glossary search user users people`)
)

// site knows where a page's links lead.
type site struct {
	address, host string
	blocks        []page.Block
	byAnchor      map[string]int
	byNumber      map[string]int
	sources       map[int]string
}

func newSite(in Input) *site {
	s := &site{blocks: in.Blocks, byAnchor: map[string]int{}, byNumber: map[string]int{}, sources: map[int]string{}}
	s.address, _, _ = strings.Cut(in.URL, "#")
	if parsed, err := url.Parse(in.URL); err == nil {
		s.host = hostOf(parsed)
	}
	amongNotes := false
	for i := range in.Blocks {
		block := &in.Blocks[i]
		if _, taken := s.byAnchor[block.Anchor]; !taken && block.Anchor != "" {
			s.byAnchor[block.Anchor] = i
		}
		if block.Kind == page.KindHeading {
			amongNotes = noteHeadings.In(sentence.Tokens(block.Text))
		} else if number := noteNumber(block, amongNotes || block.Role == page.RoleFootnote); number != "" {
			if _, taken := s.byNumber[number]; taken {
				s.byNumber[number] = -1 // Two lists count from 1, and a mark could mean either.
			} else {
				s.byNumber[number] = i
			}
		}
	}
	return s
}

func noteNumber(block *page.Block, isNote bool) string {
	label := noteLabel.FindStringSubmatch(block.Text)
	switch {
	case label != nil && (isNote || label[1] != ""):
		return label[1] + label[2]
	case isNote && len(block.Nesting) == 1 && block.Nesting[0].Kind == page.ContainerNumber && !block.Nesting[0].Continued:
		return strconv.Itoa(block.Nesting[0].Number)
	}
	return ""
}

func hostOf(address *url.URL) string {
	return strings.TrimPrefix(strings.ToLower(address.Hostname()), "www.")
}

// fragmentOf returns the fragment of a link that stays on the page.
func (s *site) fragmentOf(link string) (fragment string, staysHere bool) {
	address, fragment, _ := strings.Cut(link, "#")
	if address != "" && address != s.address && page.NormalizeURL(address) != page.NormalizeURL(s.address) {
		return "", false
	}
	if plain, err := url.PathUnescape(fragment); err == nil {
		fragment = plain
	}
	return fragment, true
}

// cite relates each claim to the addresses of its sources.
func (f *finder) cite(out *relations, s *site) {
	for _, claim := range f.claims {
		for _, place := range claim.reaches {
			links := linksIn(place.block, place.span)
			for _, link := range links {
				out.add(page.RelationCites, claim.ID, f.citedBy(s, place.block, link))
			}
			text := f.texts.slice(place.block, place.span)
			for _, match := range noteMark.FindAllStringSubmatchIndex(text, -1) {
				if isBareMark(place, text, match[0]) {
					for number := range strings.SplitSeq(text[match[2]:match[3]], ",") {
						out.add(page.RelationCites, claim.ID, s.numberedSource(strings.TrimSpace(number)))
					}
				}
			}
			if len(links) == 0 && len(marksIn(place.block, place.span)) == 0 && claim.prose != nil {
				out.add(page.RelationCites, claim.ID, bareURL.FindString(text))
			}
		}
	}
}

// isBareMark reports whether the "[3]" at a byte of a claim's text is neither linked nor code.
func isBareMark(place reach, text string, at int) bool {
	bracket := place.span.Start() + utf8.RuneCountInString(text[:at])
	before := page.Span{place.span.Start(), bracket + len("[1")}
	links, marks := linksIn(place.block, before), marksIn(place.block, before)
	isLinked := len(links) > 0 && links[len(links)-1].Span.End() > bracket
	isCode := len(marks) > 0 && marks[len(marks)-1].Kind == page.MarkCode && marks[len(marks)-1].Span.End() > bracket
	return !isLinked && !isCode
}

func (s *site) numberedSource(number string) string {
	note, known := s.byNumber[number]
	if !known || note < 0 {
		return ""
	}
	if source := s.sourceOf(note); source != "" || s.blocks[note].Anchor == "" || s.host == "" {
		return source
	}
	return s.address + "#" + (&url.URL{Fragment: s.blocks[note].Anchor}).EscapedFragment()
}

// citedBy returns the address that a link cites, or "" if it only leads somewhere.
func (f *finder) citedBy(s *site, block *page.Block, link page.Link) string {
	label := f.texts.slice(block, link.Span)
	address, err := page.ParseURL(link.URL)
	if fragment, staysHere := s.fragmentOf(link.URL); staysHere {
		note, known := s.byAnchor[fragment]
		if !known || s.blocks[note].Role != page.RoleFootnote && !isNoteMark(label) {
			return ""
		}
		if source := s.sourceOf(note); source != "" || err != nil {
			return source
		}
		return link.URL
	}
	if err != nil || isRemark(label) || hostOf(address) == s.host && isCrossReference(address, label) {
		return ""
	}
	return link.URL
}

func isNoteMark(label string) bool {
	return strings.HasPrefix(label, "[") || label != "" && strings.Trim(label, "0123456789⁰¹²³⁴⁵⁶⁷⁸⁹*†") == ""
}

// isRemark recognises an editor's "[citation needed]".
func isRemark(label string) bool { return strings.HasSuffix(strings.TrimSuffix(label, "]"), " needed") }

// isCrossReference reports whether a link within the site explains its words rather than backs the sentence.
func isCrossReference(address *url.URL, label string) bool {
	if isTopic(address) {
		return true
	}
	tokens := sentence.Tokens(label)
	if sourceWords.In(tokens) || path.Ext(address.Path) == ".pdf" || isNoteMark(label) {
		return false
	}
	// A link on a name or a term has few words; one on a statement has more.
	const longestTerm = 4
	return len(tokens) <= longestTerm || address.Fragment != ""
}

// sourceOf returns the first address on another site that a footnote gives, or "".
func (s *site) sourceOf(note int) string {
	if source, known := s.sources[note]; known {
		return source
	}
	s.sources[note] = "" // Notes may point at one another.
	block, source := &s.blocks[note], ""
	if block.Role == page.RoleTerm && note+1 < len(s.blocks) {
		block = &s.blocks[note+1] // The term holds only the note's number.
	}
	for _, link := range block.Links {
		address, err := page.ParseURL(link.URL)
		if fragment, staysHere := s.fragmentOf(link.URL); staysHere {
			// "Smith 2004, p. 3" leads on to the bibliography, and a back link leads up.
			if entry := s.byAnchor[fragment]; entry > note && source == "" {
				source = s.sourceOf(entry)
			}
		} else if err == nil && hostOf(address) != s.host {
			source = link.URL
			break
		} else if err == nil && source == "" && !isTopic(address) {
			source = link.URL
		}
	}
	s.sources[note] = cmp.Or(source, bareURL.FindString(block.Text))
	return s.sources[note]
}

func isTopic(address *url.URL) bool {
	return slices.ContainsFunc(strings.Split(address.Path, "/"), func(folder string) bool { return topicFolders[folder] })
}
