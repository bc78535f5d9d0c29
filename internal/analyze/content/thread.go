package content

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"semantic-browser/internal/analyze/content/feature"
	"semantic-browser/internal/page"
	"semantic-browser/internal/text/date"
)

// post is a message, and what stands around it.
type post struct {
	feature.Range
	message *feature.Node
	// author and date are blocks, or -1.
	author, date int
	// evidence is that for the author.
	evidence int
}

// maxMessageLooks allows for a question, its answers, their comments, and a false lead.
const maxMessageLooks = 4

// minThreadShare of the main text lies in the posts of a thread. The rest may be a long question.
const minThreadShare = 0.4

// keepPosts finds a thread: main text that lies in several nodes of one look, each with a
// byline beside it. It keeps every message whole, with who wrote it and when.
func (v *verdicts) keepPosts() {
	kept, isThread := v.sumKept(), false
	inMessage := make([]bool, len(v.main))
	isTaken := func(node *feature.Node) bool { return slices.Contains(inMessage[node.First:node.End], true) }
	for _, messages := range v.likelyMessages() {
		if slices.ContainsFunc(messages, isTaken) {
			continue
		}
		posts, size := v.postsOf(messages, kept), float32(0)
		if v.hasArticle(posts, kept) {
			continue
		}
		for _, p := range posts {
			size += kept.of(p.message.Range)
		}
		// Reviews or teasers beside other text get their bylines, but bring no more of their kind.
		isThread = isThread || size >= minThreadShare*kept.of(v.Nodes[0].Range)
		for _, p := range posts {
			if isThread || 2*kept.of(p.message.Range) > v.Size(p.message.Range) {
				v.keepPost(p)
				fill(inMessage, p.message.Range)
			}
		}
	}
}

// hasArticle reports whether one of the posts is an article, and the others are teasers or comments:
// it has most of the main text, and a byline that is laid out like no other.
func (v *verdicts) hasArticle(posts []post, kept sums) bool {
	const articleShare = 0.7
	at := slices.IndexFunc(posts, func(p post) bool { return kept.of(p.message.Range) > articleShare*kept.of(v.Nodes[0].Range) })
	if at < 0 || v.kind == feature.KindForum {
		return false
	}
	author := posts[at].author
	return author < 0 || !slices.ContainsFunc(posts, func(other post) bool {
		return other.author >= 0 && other.author != author && v.wrapperOf(other.author).Path == v.wrapperOf(author).Path
	})
}

func (v *verdicts) keepPost(p post) {
	for i := range indices(p.Range) {
		switch {
		case i == p.author, i == p.date:
			v.main[i] = true
		case p.message.Has(i):
			v.main[i] = v.main[i] || v.isWritten(i, p.message)
		case v.isRating(i):
			v.main[i] = true
		case v.doc.Blocks[i].Role == page.RoleDefinition && v.Blocks[i].Size < lineSize/2:
			v.main[i] = false // A member's panel lists counts and dates that are not the post's.
		case !v.settled[i] && v.Blocks[i].Size < lineSize/4 && v.Blocks[i].Kind != page.KindHeading:
			// A member's rank and counts mean little without their labels.
			v.main[i] = v.main[i] && v.estimates[i] > 0.5
		}
		v.settled[i] = true
	}
}

// isRating recognises a review's "4 out of 5", and not the bare count of a post's votes.
func (v *verdicts) isRating(index int) bool {
	block := &v.Blocks[index]
	isWorded := block.HasDigit() && block.Size < lineSize && strings.Contains(v.textOf(index), " ")
	return isWorded && v.wrapperOf(index).OwnCues&feature.CueReview != 0 && block.Links == 0
}

// isWritten tells what a member wrote from the buttons and advertisements that the site puts in it.
func (v *verdicts) isWritten(index int, message *feature.Node) bool {
	block, node := &v.Blocks[index], v.nodeOf(index)
	leadsNowhere := block.LinkShare > linkedShare && block.Links == 0
	isButton := leadsNowhere || node.Landmarks&feature.InControl != 0
	return !isButton && node.Cues&^message.Cues&(feature.CueShare|feature.CueAdvert|feature.CueNavigation) == 0
}

// likelyMessages returns the sets of like nodes that best match the main text, best first.
func (v *verdicts) likelyMessages() [][]*feature.Node {
	surplus := v.sum(v.worthInMessage)
	type set struct {
		nodes   []*feature.Node
		surplus float32
	}
	sets := map[uint32]set{}
	for i := range v.Nodes {
		node := &v.Nodes[i]
		if !v.mayBeMessage(node) {
			continue
		}
		if s := sets[uint32(node.Look)]; len(s.nodes) == 0 || s.nodes[len(s.nodes)-1].End <= node.First {
			sets[uint32(node.Look)] = set{append(s.nodes, node), s.surplus + surplus.of(node.Range)}
		}
	}
	maps.DeleteFunc(sets, func(_ uint32, s set) bool { return len(s.nodes) < 2 || s.surplus <= 0 })
	ranked := slices.SortedFunc(maps.Values(sets), func(a, b set) int {
		return cmp.Or(cmp.Compare(b.surplus, a.surplus), cmp.Compare(a.nodes[0].Parent, b.nodes[0].Parent), cmp.Compare(a.nodes[0].First, b.nodes[0].First))
	})
	var best [][]*feature.Node
	for _, s := range ranked {
		// Wrappers of the same messages are one try.
		wraps := func(other []*feature.Node) bool {
			return slices.EqualFunc(other, s.nodes, func(a, b *feature.Node) bool { return a.Overlaps(b.Range) })
		}
		if len(best) < maxMessageLooks && !slices.ContainsFunc(best, wraps) {
			best = append(best, s.nodes)
		}
	}
	return best
}

// mayBeMessage rules out the page's own wrappers, and the lines of one message.
func (v *verdicts) mayBeMessage(node *feature.Node) bool {
	isPlainLine := node.Len() == 1 && node.Look != node.Signature
	isLine := isPlainLine || node.Tag == atom.P
	if isLine && node.Twins > 1 {
		return false
	}
	return !node.Has(v.Title) && node.Landmarks&(feature.InNav|feature.InDialog) == 0
}

// worthInMessage is positive for main prose, and negative for what a message would not hold.
func (v *verdicts) worthInMessage(index int) float32 {
	block := &v.Blocks[index]
	switch {
	case v.main[index] && (block.IsSentence() || block.Size > lineSize/2):
		return block.Size
	case block.IsQuote():
		return 0
	case v.main[index]:
		return -1
	}
	return -block.Size
}

// postsOf returns the posts around messages, or none unless most have a byline.
func (v *verdicts) postsOf(messages []*feature.Node, kept sums) []post {
	var posts []post
	// signed counts the bylines of the commonest look.
	signed, bylines := 0, map[uint32]int{}
	for n, message := range messages {
		room := v.Nodes[0].Range
		if n > 0 {
			room.First = messages[n-1].End
		}
		if n+1 < len(messages) {
			room.End = messages[n+1].First
		}
		p := v.postAround(message, room, len(messages))
		if p.author >= 0 {
			look := uint32(v.wrapperOf(p.author).Look)
			bylines[look]++
			signed = max(signed, bylines[look])
		} else if kept.of(message.Range) == 0 {
			continue
		}
		posts = append(posts, p)
	}
	if signed < 2 || 3*signed <= len(posts) {
		return nil
	}
	return posts
}

// maxBylineDistance is, in blocks, a member's panel with all its counts and badges.
const maxBylineDistance = 40

// postAround takes the largest node around a message that stays within room. Where replies
// are nested or posts have no wrapper, that lacks the byline, which then stands before it.
func (v *verdicts) postAround(message *feature.Node, room feature.Range, posts int) post {
	node := message
	for node.Parent >= 0 && room.Holds(v.Nodes[node.Parent].Range) {
		node = &v.Nodes[node.Parent]
	}
	p := v.readPost(message, node.Range, posts)
	for range maxWidenings {
		first := node.First
		for node.Parent >= 0 && node.First == first {
			node = &v.Nodes[node.Parent]
		}
		if p.evidence >= sureAuthorEvidence || first <= room.First {
			break
		}
		blocks := feature.Range{First: max(room.First, node.First), End: p.End}
		if wider := v.readPost(message, blocks, posts); wider.evidence > p.evidence {
			p = wider
		}
	}
	return p
}

// maxWidenings passes a post's own header on the way to the member's panel.
const maxWidenings = 2

func (v *verdicts) readPost(message *feature.Node, blocks feature.Range, posts int) post {
	blocks.First, blocks.End = max(blocks.First, message.First-maxBylineDistance), min(blocks.End, message.End+maxBylineDistance)
	p := post{Range: blocks, message: message, author: -1, date: -1, evidence: minAuthorEvidence - 1}
	var dates []int
	for i := range indices(p.Range) {
		if i < int(message.First) && v.main[i] && v.Blocks[i].IsSentence() {
			// A name above other text may be that of a member who is quoted.
			p.evidence = min(p.evidence, minAuthorEvidence)
		}
		if p.message.Has(i) || v.Blocks[i].Size > lineSize || i <= v.Title {
			continue
		}
		cues := v.cuesAt(i)
		isDated := v.isDated(i, cues)
		if isDated && !v.isJoinDate(i) {
			dates = append(dates, i)
		}
		if evidence := v.authorEvidence(i, cues, isDated, posts); evidence > p.evidence {
			p.author, p.evidence = i, evidence
		}
	}
	anchor := max(int(p.message.First), p.author)
	if len(dates) > 0 {
		p.date = slices.MinFunc(dates, func(a, b int) int { return p.gap(a, anchor) - p.gap(b, anchor) })
	}
	return p
}

// gap counts the blocks between two of a post. Those on two sides of the message are far apart.
func (p *post) gap(a, b int) int {
	a, b = min(a, b), max(a, b)
	if a <= int(p.message.First) && b >= int(p.message.End) {
		return b - a + maxBylineDistance
	}
	return b - a
}

var (
	// profilePath is how forums and social sites address a member's page.
	profilePath = regexp.MustCompile(`(?i)/(members?|memberlist|users?|u|profiles?|people|authors?)([/?]|\.php)|/[@~]|action=profile`)
	joined      = regexp.MustCompile(`(?i)\b(join|since|seit|regist|inscri)`)
	timeOfPost  = regexp.MustCompile(`\d:\d\d|\b(ago|[Yy]esterday)\b`)
)

func (v *verdicts) isDated(index int, cues feature.Cue) bool {
	text := v.textOf(index)
	if !strings.ContainsFunc(text, unicode.IsDigit) {
		return false
	}
	return cues&feature.CueDate != 0 || timeOfPost.MatchString(text) || len(date.Find(text, v.doc.Meta["lang"])) > 0
}

// isJoinDate recognises the day on which a member joined, by its wording or by its having a label.
func (v *verdicts) isJoinDate(index int) bool {
	return v.doc.Blocks[index].Role == page.RoleDefinition || joined.MatchString(v.textOf(index))
}

const minAuthorEvidence, sureAuthorEvidence = 2, 3

// authorEvidence weighs the signs that a line names who wrote a post.
func (v *verdicts) authorEvidence(index int, cues feature.Cue, isDated bool, posts int) int {
	block, name := &v.Blocks[index], v.textOf(index)
	if isDated {
		name = date.Strip(name, v.doc.Meta["lang"])
	}
	// An avatar without a picture shows initials.
	if size := len(strings.TrimSpace(name)); size < 2 || size < 3 && cues&feature.CueAvatar != 0 || block.IsQuote() {
		return 0
	}
	evidence := 0
	for _, link := range v.doc.Blocks[index].Links {
		if evidence = 1; profilePath.MatchString(link.URL) {
			evidence = 4
			break
		}
	}
	switch {
	case cues&feature.CueAuthor != 0:
		evidence += 3
	case cues&feature.CueMember != 0:
		evidence += 2
	case isDated && block.Links == 0 && block.Copies == 1 && v.estimates[index] > unlikely:
		evidence += 2
	}
	if !strings.ContainsFunc(name, unicode.IsLetter) {
		evidence -= 2
	}
	// A label is the same in every post.
	if posts > 2 && int(block.Copies) >= posts {
		evidence -= 2
	}
	return evidence
}
