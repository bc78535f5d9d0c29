package claims

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"semantic-browser/internal/analyze/until"
	"semantic-browser/internal/page"
	"semantic-browser/internal/text/sentence"
)

// site knows where a page's links lead.
type site struct {
	address, normal, host string
	blocks                []page.Block
	byAnchor              map[string]int
	byNumber              map[string]int
	sources               map[int]string
}

func newSite(ctx context.Context, in Input) *site {
	s := &site{blocks: in.Blocks, byAnchor: map[string]int{}, byNumber: map[string]int{}, sources: map[int]string{}}
	s.address, _, _ = strings.Cut(in.URL, "#")
	s.normal = page.NormalizeURL(s.address)
	if parsed, err := url.Parse(in.URL); err == nil {
		s.host = hostOf(parsed)
	}
	amongNotes := false
	for i := range until.Done(ctx, in.Blocks) {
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
	if address != "" && address != s.address && page.NormalizeURL(address) != s.normal {
		return "", false
	}
	if plain, err := url.PathUnescape(fragment); err == nil {
		fragment = plain
	}
	return fragment, true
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
	s.sources[note] = cmp.Or(source, writtenAddress(block.Text))
	return s.sources[note]
}

func isTopic(address *url.URL) bool {
	return slices.ContainsFunc(strings.Split(address.Path, "/"), func(folder string) bool { return topicFolders[folder] })
}
