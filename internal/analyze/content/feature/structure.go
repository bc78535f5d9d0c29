package feature

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"semantic-browser/internal/page"
)

// tally adds blocks up. It is in float64 because ranges are differences of long sums.
type tally struct{ blocks, size, linked, prose, headings, linkedHeadings, prices float64 }

// proseSize is the length from which unlinked text reads as a sentence.
const proseSize = 80

func (b *Block) tally() tally {
	size := float64(b.Size)
	t := tally{blocks: 1, size: size, linked: size * float64(b.LinkShare)}
	if own := size - t.linked; own >= proseSize {
		t.prose = own
	}
	if b.Kind == page.KindHeading {
		t.headings, t.linkedHeadings = 1, float64(b.LinkShare)
	}
	if b.currencies > 0 && size < proseSize {
		t.prices = 1
	}
	return t
}

func (t tally) plus(o tally, sign float64) tally {
	return tally{
		t.blocks + sign*o.blocks, t.size + sign*o.size, t.linked + sign*o.linked, t.prose + sign*o.prose,
		t.headings + sign*o.headings, t.linkedHeadings + sign*o.linkedHeadings, t.prices + sign*o.prices,
	}
}

func (p *Page) sumBlocks() {
	p.sums = make([]tally, len(p.Blocks)+1)
	for i := range p.Blocks {
		p.sums[i+1] = p.sums[i].plus(p.Blocks[i].tally(), 1)
	}
}

func (p *Page) tally(r Range) tally { return p.sums[r.End].plus(p.sums[r.First], -1) }

func (p *Page) total() tally { return p.sums[len(p.Blocks)] }

// Size is the length of a range of blocks.
func (p *Page) Size(r Range) float32 { return float32(p.sums[r.End].size - p.sums[r.First].size) }

// around returns the blocks from first up to end, as far as they exist.
func (p *Page) around(first, end int) Range {
	return Range{int32(min(max(first, 0), len(p.Blocks))), int32(min(max(end, 0), len(p.Blocks)))}
}

// wrapperShare is the share of a page's text from which an element's class
// describes the layout, as "has-sidebar" does, and not the element.
const wrapperShare = 0.9

// relateNodes passes down what nodes inherit. Parents precede their children.
func (p *Page) relateNodes() {
	twins := make(map[hash]int32, len(p.Nodes))
	for i := range p.Nodes {
		twins[p.Nodes[i].Signature.with(uint32(p.Nodes[i].Parent))]++
	}
	total := float32(p.total().size)
	firstTitle := slices.IndexFunc(p.Blocks, func(b Block) bool { return b.level == 1 })
	p.Nodes[0].cueNodes = new([cueCount]int32)
	for i := int32(1); int(i) < len(p.Nodes); i++ {
		node := &p.Nodes[i]
		parent := &p.Nodes[node.Parent]
		node.Landmarks |= parent.Landmarks
		node.Cues, node.cueNodes = parent.Cues, parent.cueNodes
		if node.Has(firstTitle) {
			// It is a page about cookies.
			node.OwnCues &^= CueConsent
		}
		if node.Look = node.Signature; node.Signature == emptyHash.with(uint32(node.Tag)) {
			node.Look = parent.Look.with(uint32(node.Tag))
		}
		if node.OwnCues != 0 && node.Tag != atom.Body {
			nearest := *parent.cueNodes
			eachBit(node.OwnCues&learnedCues, func(bit int) { nearest[bit] = i + 1 })
			node.cueNodes = &nearest
			if p.Size(node.Range) < wrapperShare*total {
				node.Cues |= node.OwnCues
			}
		}
		node.group, node.depth = parent.group, parent.depth
		if parent.Len() > node.Len() {
			node.group, node.depth = node.Parent, parent.depth+1
		}
		if node.article = parent.article; node.Tag == atom.Article {
			node.article = i
		}
		node.section = i
		if p.Size(parent.Range) < total/3 {
			node.section = parent.section
		}
		node.Twins, node.Card = twins[node.Signature.with(uint32(node.Parent))], parent.Card
		if node.Twins > 1 && node.Len() > 1 {
			node.Card = i
		}
	}
}

// template adds up the blocks that have the same tags and classes around them.
type template struct {
	tally
	// groups counts the places where they stand: one for an article's paragraphs, many for teasers.
	groups, lastGroup int32
}

func (p *Page) groupTemplates() {
	for i := 1; i < len(p.Nodes); i++ {
		node := &p.Nodes[i]
		switch node.Path = p.Nodes[node.Parent].Path; node.Tag {
		case atom.Strong, atom.B, atom.Em, atom.I:
		default:
			node.Path = node.Path.with(uint32(node.Signature))
		}
	}
	numbers := map[hash]int32{}
	for i := range p.Blocks {
		b := &p.Blocks[i]
		number, known := numbers[p.Nodes[b.Node].Path]
		if !known {
			number = int32(len(p.templates))
			numbers[p.Nodes[b.Node].Path], p.templates = number, append(p.templates, template{lastGroup: -1})
		}
		t := &p.templates[number]
		b.Template, t.tally = number, t.plus(b.tally(), 1)
		if group := p.groupOf(b); group != t.lastGroup {
			t.groups, t.lastGroup = t.groups+1, group
		}
	}
}

// groupOf returns the smallest node that holds the block and another.
func (p *Page) groupOf(b *Block) int32 {
	if p.Nodes[b.Node].Len() > 1 {
		return b.Node
	}
	return p.Nodes[b.Node].group
}

// Chrome is the cues of what surrounds content on any kind of page.
const Chrome = CueNavigation | CueFooter | CueRelated | CueShare | CueConsent | CueOverlay | CueSignup

func (p *Page) findCore() {
	for i := range p.Blocks {
		b := &p.Blocks[i]
		prose, node := float32(b.tally().prose), &p.Nodes[b.Node]
		if node.Cues&(Chrome|CueComment) != 0 || node.Landmarks&(InNav|InFooter|InAside) != 0 {
			prose /= 4
		}
		group := p.groupOf(b)
		p.Nodes[group].held += prose
		p.Nodes[p.Nodes[group].group].held += prose / 2
	}
	for i := range p.Nodes {
		if p.Nodes[i].held > p.Nodes[p.core].held {
			p.core = int32(i)
		}
	}
}

// findTitle picks the heading that is highest in rank and closest to the page's title tag.
func (p *Page) findTitle() {
	p.Title = -1
	best := float32(1)
	for i := range p.Blocks {
		b := &p.Blocks[i]
		if b.Kind != page.KindHeading {
			continue
		}
		node := &p.Nodes[b.Node]
		score := ratio(b.inTitle, float32(b.words)) * (0.6 + 0.25*min(b.inTitle, 8))
		if b.level == 1 {
			score += 1.5
		}
		if node.Landmarks&(InMain|InArticle) != 0 {
			score += 0.3
		}
		if node.Landmarks&(InNav|InFooter|InAside|InDialog) != 0 || node.Cues&(CueConsent|CueOverlay) != 0 || i >= int(p.Nodes[p.core].End) {
			score--
		}
		if score -= 0.6 * b.LinkShare; score > best {
			p.Title, best = i, score
		}
	}
}

// findLead finds where the text under the title starts: the group, among the
// first few with prose, that holds the most.
func (p *Page) findLead() {
	groups := 0
	for i, last := p.Title+1, int32(-1); i < len(p.Blocks) && groups < leadGroups; i++ {
		b := &p.Blocks[i]
		if group := p.groupOf(b); b.tally().prose > 0 && group != last && p.Nodes[b.Node].Cues&Chrome == 0 {
			if groups == 0 || p.Nodes[group].held > p.Nodes[p.lead].held {
				p.lead, p.leadBlock = group, i
			}
			groups, last = groups+1, group
		}
	}
}

// leadGroups allows for a standfirst and a caption before the text.
const leadGroups = 3

// summarise describes the page as a whole, which tells the trees its kind.
func (p *Page) summarise(meta map[string]string) {
	total := p.total()
	var cued [cueCount]float64
	var landmarked [landmarkCount]float64
	for i := range p.Blocks {
		b := &p.Blocks[i]
		eachBit(p.Nodes[b.Node].Cues&learnedCues, func(bit int) { cued[bit] += float64(b.Size) })
		eachBit(p.Nodes[b.Node].Landmarks, func(bit int) { landmarked[bit] += float64(b.Size) })
	}
	core := p.tally(p.Nodes[p.core].Range)
	kind := strings.ToLower(meta["og:type"])
	p.isArticle = kind == "article" || meta["article:published_time"] != ""
	p.summary = []float32{
		float32(total.size), float32(total.prose), ratio(total.linked, total.size), float32(total.prices),
		float32(core.prose), ratio(core.prose, total.prose),
		flag(kind == "article") - flag(strings.Contains(kind, "product")), flag(meta["article:published_time"] != ""),
	}
	eachBit(CueComment|CuePost|CueProduct|CueCard|CueContent|CueFilter, func(bit int) { p.summary = append(p.summary, ratio(cued[bit], total.size)) })
	eachBit(InMain|InArticle, func(bit int) { p.summary = append(p.summary, ratio(landmarked[bit], total.size)) })
	lead, leadTemplate := &p.Nodes[p.lead], p.templates[p.Blocks[p.leadBlock].Template]
	p.summary = append(p.summary, lead.held, ratio(lead.held, p.Nodes[p.core].held), float32(leadTemplate.groups), float32(p.Nodes[lead.Card].Twins), p.Nodes[p.core].held)
	var named Cue
	for i := range min(len(p.Nodes), 2) {
		named |= p.Nodes[i].OwnCues
	}
	p.summary = append(p.summary, flag(named&CuePost != 0)-flag(named&(CueProduct|CueCard) != 0))
}

func ratio[T float32 | float64 | int](part, whole T) float32 {
	if whole <= 0 {
		return 0
	}
	return float32(part) / float32(whole)
}

func flag(set bool) float32 {
	if set {
		return 1
	}
	return 0
}
