package segment

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"

	"semantic-browser/internal/page"
)

// idBytes keeps ids short enough for a prompt. Should two texts collide, they
// are numbered like repeats.
const idBytes = 6

// identify names each block after its kind and text, and numbers repeats.
func (d *Document) identify() {
	repeats := make(map[[idBytes]byte]int, len(d.Blocks))
	var content, id []byte
	for i := range d.Blocks {
		block := &d.Blocks[i]
		content = append(append(append(content[:0], block.Kind...), 0), block.Text...)
		sum := sha256.Sum256(content)
		digest := [idBytes]byte(sum[:])
		id = hex.AppendEncode(append(id[:0], 'b'), digest[:])
		repeats[digest]++
		if count := repeats[digest]; count > 1 {
			id = strconv.AppendInt(append(id, '-'), int64(count), 10)
		}
		block.ID = string(id)
	}
}

// TraceSections sets each block's Path and Anchor, and places the pictures. Call it again when regions
// change: no boilerplate heading but the title starts a section for main blocks.
func (d *Document) TraceSections() {
	var main, all trail
	for i := range d.Blocks {
		block, anchor := &d.Blocks[i], d.Origins[i].anchor
		all.visit(block, anchor)
		if block.IsShown() {
			main.visit(block, anchor)
		}
	}
	d.placePictures()
}

// maxPathEntry bounds, in code points, a heading that every block below it repeats.
const maxPathEntry = 160

// trail is the chain of headings above a place in the page.
type trail struct {
	path     []string
	sections []section
}

type section struct {
	level  int
	anchor string
}

func (t *trail) visit(block *page.Block, anchor string) {
	depth := len(t.sections)
	for block.Kind == page.KindHeading && depth > 0 && t.sections[depth-1].level >= block.Level {
		depth--
	}
	block.Path, block.Anchor = nil, anchor
	if depth > 0 {
		// Blocks share the path; clipping makes every append copy it.
		block.Path, block.Anchor = slices.Clip(t.path[:depth]), cmp.Or(anchor, t.sections[depth-1].anchor)
	}
	if block.Kind == page.KindHeading {
		t.path = append(block.Path, shorten(block.Text, maxPathEntry)) //nolint:gocritic // the block's path is the parent's
		t.sections = append(t.sections[:depth], section{block.Level, block.Anchor})
	}
}

func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return text
}
