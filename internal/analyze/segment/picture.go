package segment

import (
	"cmp"
	"path"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"semantic-browser/internal/page"
)

const (
	// maxPictures is a long gallery. Each costs its address, and a search for its block.
	maxPictures = 10_000
	// maxAltLength is, in code points, a thorough description of a chart.
	maxAltLength = 500
	// maxIconPixels is the side of an avatar; what tells a reader something is larger.
	maxIconPixels = 64
	// maxSpacerPixels is the side of a tracking pixel or a spacer, which nobody sees.
	maxSpacerPixels = 2
	// maxCaptionLength is, in code points, the most text that goes with one picture.
	maxCaptionLength = 600
)

// picture is an <img> with an address.
type picture struct {
	url, alt string
	element  int32
	// decorative is set for a logo, an icon or an avatar.
	decorative bool

	// block is the one whose Images lists the picture, at index.
	block, index int
}

func (w *walker) notePicture(e *element) {
	address, isLazy := imageAddress(e.Node)
	if address == "" {
		return
	}
	if address = w.at.base.resolve(address); !isWebURL(address) || !w.affordLink(address) {
		return
	}
	width, height := pixels(e.Node, "width"), pixels(e.Node, "height")
	if min(width, height) <= maxSpacerPixels {
		if !isLazy {
			return
		}
		width, height = unknownPixels, unknownPixels // That size is the placeholder's.
	}
	if len(w.doc.pictures) == maxPictures {
		w.doc.Diagnostics.Add("images_truncated", "only the page's first %d pictures are listed", maxPictures)
		return
	}
	alt := shorten(squeeze(strings.Map(dropInvisible, Attr(e.Node, "alt"))), maxAltLength)
	w.doc.pictures = append(w.doc.pictures, picture{
		url: address, alt: alt, element: w.at.element,
		decorative: isIconSized(width, height) || isDecorative(e, address, alt),
	})
}

func dropInvisible(char rune) rune {
	if isInvisible(char) {
		return -1
	}
	return char
}

// The attributes in which lazy loaders keep the address, while src holds a placeholder.
var (
	lazySources    = []string{"data-src", "data-lazy-src", "data-original", "data-lazy", "data-lazyload", "data-echo", "data-url"}
	lazySourceSets = []string{"data-srcset", "data-lazy-srcset"}
)

// imageAddress returns the reference to an image's file, and whether a lazy loader held it.
func imageAddress(img *html.Node) (address string, isLazy bool) {
	var lazy, lazySet string
	for _, attr := range img.Attr {
		if slices.Contains(lazySources, attr.Key) {
			lazy = cmp.Or(lazy, unlessInlined(attr.Val))
		} else if slices.Contains(lazySourceSets, attr.Key) {
			lazySet = attr.Val
		}
	}
	// Shopify's themes leave the width for a script to fill in.
	if address = cmp.Or(strings.ReplaceAll(lazy, "{width}", "1024"), largestSource(lazySet)); address != "" {
		return address, true
	}
	if address = unlessInlined(Attr(img, "src")); address != "" && !isPlaceholder(address) {
		return address, false
	}
	address = largestSource(Attr(img, "srcset"))
	if img.Parent.DataAtom == atom.Picture && address == "" {
		if source := peek(img.Parent, func(node *html.Node) bool { return node.DataAtom == atom.Source }); source != nil {
			address = largestSource(cmp.Or(Attr(source, "data-srcset"), Attr(source, "srcset")))
		}
	}
	return address, false
}

func unlessInlined(address string) string {
	if address = strings.TrimSpace(address); strings.HasPrefix(address, "data:") || strings.HasPrefix(address, "#") {
		return ""
	}
	return address
}

func isPlaceholder(address string) bool {
	name, _, _ := strings.Cut(path.Base(address), ".")
	return slices.Contains([]string{"blank", "spacer", "pixel", "transparent", "placeholder", "loading", "lazy", "1x1"}, name)
}

// largestSource returns the address with the greatest width or density in a srcset. An address may hold commas.
func largestSource(srcset string) (largest string) {
	const separators = ", \t\r\n"
	most := 0.0
	for rest := strings.TrimLeft(srcset, separators); rest != ""; rest = strings.TrimLeft(rest, separators) {
		end := strings.IndexFunc(rest, unicode.IsSpace)
		if end <= 0 {
			end = len(rest)
		}
		address, descriptor := rest[:end], ""
		if rest = rest[end:]; !strings.HasSuffix(address, ",") {
			descriptor, rest, _ = strings.Cut(rest, ",")
		}
		size, err := strconv.ParseFloat(strings.Trim(descriptor, separators+"wx"), 64)
		if err != nil {
			size = 1
		}
		if address = unlessInlined(strings.TrimRight(address, ",")); address != "" && size > most {
			largest, most = address, size
		}
	}
	return largest
}

// unknownPixels is larger than any picture.
const unknownPixels = 1 << 20

func pixels(img *html.Node, side string) int {
	value := strings.TrimSuffix(Attr(img, side), "px")
	if value == "" {
		return unknownPixels
	}
	// Frameworks write 0 for a size that CSS sets.
	if size, err := strconv.Atoi(value); err == nil && (size > 0 || !hasAttr(img, "srcset")) {
		return size
	}
	return unknownPixels
}

func isIconSized(width, height int) bool {
	if width == unknownPixels || height == unknownPixels {
		return min(width, height) <= maxIconPixels
	}
	return max(width, height) <= maxIconPixels
}

var decorativeWords = []string{"logo", "logos", "icon", "icons", "avatar", "avatars", "gravatar", "spinner", "sprite", "smilies", "smiley", "emoji"}

// isDecorative trusts a file's name only where no description says that the picture is the subject.
func isDecorative(e *element, address, alt string) bool {
	const describingWords = 4
	address, _, _ = strings.Cut(address, "?")
	switch {
	case hasWord(classOf(e.Node), decorativeWords), hasWord(classOf(e.Parent), decorativeWords):
		return true
	case alt == "" && (e.role == "presentation" || e.role == "none" || strings.HasSuffix(address, ".svg")):
		return true
	}
	return strings.Count(alt, " ")+1 < describingWords && hasWord(address, decorativeWords)
}

// hasWord reports whether a class list or a file's name has one of the words, which are in lower case.
func hasWord(name string, words []string) bool {
	for word := range strings.FieldsFuncSeq(name, func(char rune) bool { return !unicode.IsLetter(char) }) {
		if slices.ContainsFunc(words, func(other string) bool { return len(other) == len(word) && strings.EqualFold(other, word) }) {
			return true
		}
	}
	return false
}

// placePictures lists each picture in the Images of the nearest block. It is
// main if that block is, unless it is decorative or a repeat.
func (d *Document) placePictures() {
	for i := range d.Blocks {
		d.Blocks[i].Images = nil
	}
	shown := map[string]bool{}
	for i := range d.pictures {
		p := &d.pictures[i]
		block, isContent := d.hostOf(p.element)
		if p.block = block; block < 0 {
			continue
		}
		host := &d.Blocks[block]
		offset := min(max(d.Elements[p.element].Span.Start(), host.Span.Start()), host.Span.End())
		image := page.Image{URL: p.url, Alt: p.alt, Offset: offset, Region: page.RegionBoilerplate}
		if isContent && !p.decorative && !shown[p.url] {
			image.Region, shown[p.url] = page.RegionMain, true
		}
		p.index, host.Images = len(host.Images), append(host.Images, image)
	}
}

// hostOf returns the block that shares the innermost element with a picture,
// or -1, and whether the picture is part of the content.
func (d *Document) hostOf(element int32) (block int, isContent bool) {
	place := d.Elements[element].Span
	wrapper, inChrome := &d.Elements[element], false
	for wrapper.Parent >= 0 && wrapper.Span.Len() == 0 {
		inChrome = inChrome || isChrome(wrapper.Node)
		wrapper = &d.Elements[wrapper.Parent]
	}
	if block = d.blockBeside(place, wrapper.Span); block < 0 || inChrome {
		return block, false
	}
	if d.Blocks[block].IsShown() {
		return block, true
	}
	// A caption or a credit is often taken for boilerplate, so the text around the figure decides.
	isFigure := false
	for place = wrapper.Span; wrapper.Parent >= 0 && wrapper.Span == place; wrapper = &d.Elements[wrapper.Parent] {
		isFigure = isFigure || wrapper.Node.DataAtom == atom.Figure || strings.Contains(Attr(wrapper.Node, "class"), "caption")
	}
	isTeaser := 2*int(d.Origins[block].Linked) > d.Blocks[block].Span.Len()
	if !isFigure || isTeaser || place.Len() > maxCaptionLength {
		return block, false
	}
	around := d.blockBeside(place, wrapper.Span)
	return block, around >= 0 && d.Blocks[around].IsShown()
}

// isChrome reports whether an element is one of the page's landmarks around its content.
func isChrome(node *html.Node) bool {
	switch node.DataAtom {
	case atom.Nav, atom.Footer, atom.Aside:
		return true
	case atom.Header:
		return node.Parent.DataAtom != atom.Article && node.Parent.DataAtom != atom.Main
	}
	return false
}

// blockBeside returns the block just before or after a place that reaches into
// a wider span, or -1. Of two it prefers a shown one, and then one in fewer lists.
func (d *Document) blockBeside(place, within page.Span) int {
	after := sort.Search(len(d.Blocks), func(i int) bool { return d.Blocks[i].Span.End() > place.End() })
	before := sort.Search(len(d.Blocks), func(i int) bool { return d.Blocks[i].Span.Start() >= place.Start() }) - 1
	reaches := func(i int) bool { return 0 <= i && i < len(d.Blocks) && d.Blocks[i].Span.Overlaps(within) }
	switch {
	case !reaches(before) && !reaches(after):
		return -1
	case !reaches(before):
		return after
	case !reaches(after):
		return before
	}
	first, second := &d.Blocks[before], &d.Blocks[after]
	if first.IsShown() != second.IsShown() {
		if first.IsShown() {
			return before
		}
		return after
	}
	if len(second.Nesting) < len(first.Nesting) {
		return after
	}
	return before
}
