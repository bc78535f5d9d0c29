package artifact

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"strings"
)

// body is the content of a file, thought or action, as far as it has been read.
type body struct {
	name       string
	line       int
	attributes map[string]string
	path       string

	// content joins the CDATA sections that have ended.
	content  []byte
	sections int
	inCDATA  bool
	// bare says that the content did not start with CDATA, so that markers within it are its own.
	bare bool
}

func (b *body) String() string {
	if b.name == tagFile {
		return fmt.Sprintf("<%s path=%q>", b.name, b.path)
	}
	return "<" + b.name + ">"
}

func (p *Parser) openBody(t *tag) (err error) {
	b := &body{name: t.name, line: t.line, attributes: t.attributes}
	p.body = b
	switch {
	case t.name != tagFile:
		if len(p.result.Thoughts)+len(p.result.Actions) == MaxNotes {
			return rejection(t.line, "the stream has more than %d thoughts and actions: write fewer", MaxNotes)
		}
		return nil
	case !p.inArtifact():
		return rejection(t.line, "<goose_file> stands outside <goose_artifact>: put every file between <goose_artifact> and </goose_artifact>")
	case len(p.result.Files) == MaxFiles:
		return rejection(t.line, "the artifact has more than %d files: merge some", MaxFiles)
	}
	// Models that know similar protocols write their names for the attribute.
	written := cmp.Or(t.attributes["path"], t.attributes["filepath"], t.attributes["filename"])
	b.path, err = p.paths.claim(written, t.line)
	return err
}

// startSection follows a CDATA marker in a body.
func (p *Parser) startSection() error {
	b := p.body
	if !b.bare && b.sections == 0 {
		b.bare = !isPadding(p.text[:len(p.text)-len(cdataStart)])
	}
	if b.bare {
		return nil
	}
	if err := p.between(p.take(len(cdataStart))); err != nil {
		return err
	}
	b.sections++
	b.inCDATA, p.read = true, p.readCDATA
	return nil
}

// rejoinSection follows a second "]]>" with no section open. The first was
// then part of the content, as in a[b[0]]>1, and only this one ends it.
func (p *Parser) rejoinSection() {
	rest, line := p.take(len(cdataEnd))
	if isBlank(rest) {
		p.report(UnescapedEnd, line, "%s ends its CDATA section twice, and the second ]]> was dropped", p.body)
		return
	}
	p.body.content = append(append(p.body.content, cdataEnd...), rest...)
	p.report(UnescapedEnd, line, "%s holds ]]>, which was kept as content: write it as ]]]]><![CDATA[>", p.body)
}

// between takes the text before, between or after a body's CDATA sections.
func (p *Parser) between(text []byte, line int) error {
	switch b := p.body; {
	case isPadding(text):
		p.dropProse(text, line)
	case b.name == tagFile:
		return b.mixedContent(line + leadingLines(text))
	default:
		b.content = append(b.content, unescape(string(text))...)
	}
	return nil
}

func (b *body) mixedContent(line int) error {
	return rejection(line, "%s has text outside its CDATA section: put all of the file between <![CDATA[ and ]]>, and write any ]]> within it as ]]]]><![CDATA[>", b)
}

// closeBody takes the text before the closing tag.
func (p *Parser) closeBody(text []byte, line int) error {
	b := p.body
	if b.sections > 0 {
		if err := p.between(text, line); err != nil {
			return err
		}
	} else if b.name != tagFile {
		b.content = []byte(unescape(string(text)))
	} else if err := p.takeBareFile(text, line); err != nil {
		return err
	}
	p.body = nil
	if b.name == tagFile {
		return p.addFile(b)
	}
	p.addNote(b, validText(string(bytes.TrimSpace(b.content))))
	return nil
}

// takeBareFile reads a file that the model did not wrap in CDATA.
func (p *Parser) takeBareFile(text []byte, line int) error {
	b := p.body
	if isBlank(text) {
		return nil
	}
	if bytes.HasSuffix(bytes.TrimSpace(text), []byte(cdataEnd)) {
		return b.mixedContent(line + leadingLines(text))
	}
	p.report(MissingCDATA, b.line, "%s has no CDATA section, so its text was taken as the content: wrap it in <![CDATA[ and ]]>", b)
	if inner, fenced := unfence(text); fenced && !isMarkdown(b.path) {
		p.report(FenceDropped, line+leadingLines(text), "the Markdown fence around %s was dropped", b.path)
		text = inner
	}
	b.content = []byte(unescape(string(text)))
	return nil
}

func (p *Parser) addFile(b *body) error {
	if len(b.content) > MaxFileBytes {
		return rejection(b.line, "%s is larger than %d MiB: split it, or leave out embedded data", b.path, MaxFileBytes>>20)
	}
	if _, fenced := unfence(b.content); fenced && !isMarkdown(b.path) {
		p.report(FenceKept, b.line, "%s starts and ends with a Markdown fence, which CDATA keeps as content: leave the fence out", b.path)
	}
	if _, after, ok := bytes.Cut(b.content, []byte("</"+tagFile+">")); ok && bytes.HasPrefix(bytes.TrimSpace(after), []byte("<"+tagFile)) {
		p.report(UnclosedCDATA, b.line, "%s holds the start of another file: if that was not meant, its CDATA section lacks ]]>", b.path)
	}
	sum := sha256.Sum256(b.content)
	file := File{Path: b.path, Bytes: len(b.content), SHA256: hex.EncodeToString(sum[:]), Content: append([]byte{}, b.content...)}
	p.result.Files = append(p.result.Files, file)
	p.onEvent(Event{Type: EventFile, File: &file})
	return nil
}

func (p *Parser) addNote(b *body, text string) {
	if b.name == tagThought {
		p.result.Thoughts = append(p.result.Thoughts, text)
		p.onEvent(Event{Type: EventThought, Thought: text})
		return
	}
	action := Action{Type: cmp.Or(b.attributes["type"], "shell"), Command: text, Attributes: b.attributes}
	delete(action.Attributes, "type")
	if text == "" {
		action.Command = b.attributes["command"]
		delete(action.Attributes, "command")
	}
	p.result.Actions = append(p.result.Actions, action)
	p.onEvent(Event{Type: EventAction, Action: &action})
}

func isMarkdown(file string) bool {
	extension := strings.ToLower(path.Ext(file))
	return extension == ".md" || extension == ".markdown" || extension == ".mdx"
}
