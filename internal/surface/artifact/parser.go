package artifact

import (
	"bytes"
	"slices"
	"strings"
)

const (
	cdataStart = "<![CDATA["
	cdataEnd   = "]]>"
)

// Parser reads one stream. It decides on each byte as it comes, so the result
// does not depend on where the stream is cut into writes.
type Parser struct {
	onEvent func(Event)
	result  Artifact
	err     error

	// read handles the next byte, which is already the last of text.
	read func(c byte) error
	// text is what came since the last tag or CDATA marker, from textLine on.
	text           []byte
	size           int
	line, textLine int
	tag            tag

	// reasoning is set until the block that the stream starts with has ended.
	reasoning *reasoning
	// body is the file, thought or action that is open, if any.
	body *body
	// openedAt and closedAt are the lines of the goose_artifact tags, or 0.
	openedAt, closedAt int
	paths              paths
}

// NewParser returns a Parser that tells onEvent, which may be nil, of each
// file, thought and action as it closes.
func NewParser(onEvent func(Event)) *Parser {
	if onEvent == nil {
		onEvent = func(Event) {}
	}
	p := &Parser{
		onEvent: onEvent, line: 1, textLine: 1, paths: paths{},
		result: Artifact{Files: []File{}, Thoughts: []string{}, Actions: []Action{}, Issues: []Issue{}},
	}
	p.read = p.readStart
	return p
}

// Write takes the next bytes of the stream. It fails with artifact_rejected as
// soon as the stream is beyond saving, and from then on.
func (p *Parser) Write(chunk []byte) (int, error) {
	if p.err != nil {
		return 0, p.err
	}
	for i, c := range chunk {
		if p.size++; p.size > MaxStreamBytes {
			p.err = rejection(p.line, "the stream is longer than %d MiB: write a smaller app", MaxStreamBytes>>20)
			return i, p.err
		}
		p.text = append(p.text, c)
		if p.err = p.read(c); p.err != nil {
			return i, p.err
		}
		if c == '\n' {
			p.line++
		}
	}
	return len(chunk), nil
}

// Finish ends the stream, and returns the artifact or an artifact_rejected
// error whose details hold the line and the cause.
func (p *Parser) Finish() (*Artifact, error) {
	if p.err == nil {
		p.err = p.checkEnd()
	}
	if p.err != nil {
		return nil, p.err
	}
	p.dropProse(p.take(0))
	return &p.result, nil
}

func (p *Parser) checkEnd() error {
	switch b := p.body; {
	case p.reasoning != nil:
		return rejection(p.reasoning.line, "the stream ends inside <%s>: end it with %s, then write the artifact", p.reasoning.name, p.reasoning.endTag)
	case b != nil && b.inCDATA:
		return rejection(b.line, "the stream ends inside the CDATA section of %s: write the rest, then ]]></%s>", b, b.name)
	case b != nil:
		return rejection(b.line, "the stream ends inside %s: write the rest, then </%s>", b, b.name)
	case p.tag.unfinished:
		return rejection(p.tag.line, "the stream ends inside the %s tag: write the rest", &p.tag)
	case p.openedAt == 0:
		return rejection(p.line, `the stream has no <goose_artifact>: put each file in <goose_file path="…"><![CDATA[…]]></goose_file>, inside one <goose_artifact>`)
	case p.closedAt == 0:
		return rejection(p.openedAt, "the stream ends inside <goose_artifact>: write any files that are left, then </goose_artifact>")
	case !slices.ContainsFunc(p.result.Files, func(f File) bool { return f.Path == EntryPoint }):
		return rejection(p.closedAt, `the artifact has no %s: add a <goose_file path=%[1]q>, in lower case and in no folder`, EntryPoint)
	}
	return nil
}

// take returns the text so far, less a marker at its end, and the line that
// it starts on. The bytes are good until the next one is read.
func (p *Parser) take(markerLength int) (text []byte, line int) {
	text, line = p.text[:len(p.text)-markerLength], p.textLine
	p.text, p.textLine = p.text[:0], p.line
	return text, line
}

func (p *Parser) endsWith(marker string) bool { return bytes.HasSuffix(p.text, []byte(marker)) }

// readText is the state between tags, and in a body outside CDATA.
func (p *Parser) readText(c byte) error {
	switch {
	case c == '<':
		p.tag = tag{start: len(p.text) - 1, line: p.line}
		p.read = p.readTagName
	case p.body == nil:
	case c == '[' && p.endsWith(cdataStart):
		return p.startSection()
	case c == '>' && p.body.sections > 0 && p.endsWith(cdataEnd):
		p.rejoinSection()
	}
	return nil
}

func (p *Parser) readCDATA(c byte) error {
	if c == '>' && p.endsWith(cdataEnd) {
		section, _ := p.take(len(cdataEnd))
		p.body.content = append(p.body.content, section...)
		p.body.inCDATA, p.read = false, p.readText
	}
	return nil
}

func (p *Parser) readTagName(c byte) error {
	name := p.text[p.tag.start+1 : len(p.text)-1]
	switch {
	case isNameByte(c) && len(name) <= len(tagArtifact), c == '/' && len(name) == 0:
		return nil
	}
	p.read = p.readText
	if c == '>' && p.tag.leading {
		p.startReasoning(name)
	}
	if endsName := isSpace(c) || c == '>' || c == '/'; endsName && p.tag.identify(name) && p.heeds(&p.tag) {
		p.tag.unfinished, p.read = true, p.readAttributes
	}
	return p.read(c)
}

// heeds reports whether a tag is markup where it stands, rather than a mention of one.
func (p *Parser) heeds(t *tag) bool {
	if p.body != nil && p.body.name != tagThought {
		return true
	}
	before := p.text[:t.start]
	inCodeSpan := bytes.HasSuffix(before, []byte("`")) && !bytes.HasSuffix(before, []byte("``"))
	if p.body == nil {
		return !inCodeSpan
	}
	if t.name != tagThought {
		return false
	}
	return t.closing || !inCodeSpan
}

func (p *Parser) readAttributes(c byte) error {
	t := &p.tag
	switch {
	case len(p.text)-t.start > maxTagBytes, t.quote == 0 && c == '<':
		return rejection(t.line, `the <%s> tag does not end: close each attribute's quotes, then write ">"`, t.name)
	case t.quote != 0:
		if c == t.quote {
			t.quote = 0
		}
	case t.afterEquals && c == '"', t.afterEquals && c == '\'':
		t.quote, t.afterEquals = c, false
	case c == '>':
		source := string(p.text[t.start:])
		t.empty = strings.HasSuffix(source, "/>")
		t.attributes = parseAttributes(source)
		t.unfinished, p.read = false, p.readText
		return p.handle(t)
	case !isSpace(c):
		t.afterEquals = c == '='
	}
	return nil
}

// handle acts on a whole tag.
func (p *Parser) handle(t *tag) error {
	text, line := p.take(len(p.text) - t.start)
	if b := p.body; b != nil {
		if !t.closing || t.name != b.name {
			return rejection(b.line, "%s is not closed before the %s on line %d: end it with </%s>", b, t, t.line, b.name)
		}
		return p.closeBody(text, line)
	}
	p.dropProse(text, line)
	switch {
	case t.name == tagArtifact:
		return p.handleContainer(t)
	case t.closing:
		return rejection(t.line, "%s closes nothing: remove it, or write the <%s> that it belongs to", t, t.name)
	}
	if err := p.openBody(t); err != nil || !t.empty {
		return err
	}
	return p.closeBody(nil, t.line)
}

func (p *Parser) handleContainer(t *tag) error {
	switch {
	case !t.closing && p.openedAt != 0:
		return rejection(t.line, "a second <goose_artifact> follows that on line %d: put all the files in one", p.openedAt)
	case !t.closing:
		p.openedAt, p.result.Name = t.line, t.attributes["id"]
	case !p.inArtifact():
		return rejection(t.line, "</goose_artifact> closes nothing: remove it, or write <goose_artifact> before the first file")
	}
	if t.closing || t.empty {
		p.closedAt = t.line
	}
	return nil
}

func (p *Parser) inArtifact() bool { return p.openedAt != 0 && p.closedAt == 0 }
