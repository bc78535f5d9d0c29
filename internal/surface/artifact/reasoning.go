package artifact

import (
	"bytes"
	"slices"
	"strings"
)

const byteOrderMark = "\uFEFF"

// reasoningTags are what models put around the reasoning that precedes their answer.
var reasoningTags = []string{"think", "thinking", "reasoning"}

// reasoning is a block at the start of the stream, in which a tag is a mention or a draft.
type reasoning struct {
	name, endTag string
	line         int
}

// readStart is the state before anything but white space and a byte order mark.
func (p *Parser) readStart(c byte) error {
	if isSpace(c) || strings.HasPrefix(byteOrderMark, string(p.text)) {
		return nil
	}
	p.read = p.readText
	err := p.read(c)
	p.tag.leading = c == '<'
	return err
}

// startReasoning opens the block that a leading tag names, if it names one.
func (p *Parser) startReasoning(tagName []byte) {
	if name := strings.ToLower(string(tagName)); slices.Contains(reasoningTags, name) {
		p.reasoning, p.read = &reasoning{name, "</" + name + ">", p.line}, p.readReasoning
	}
}

// readReasoning leaves the block in the text, to be dropped as prose.
func (p *Parser) readReasoning(c byte) error {
	endTag := p.reasoning.endTag
	if c == '>' && bytes.EqualFold(p.text[max(len(p.text)-len(endTag), 0):], []byte(endTag)) {
		p.reasoning, p.read = nil, p.readText
	}
	return nil
}
