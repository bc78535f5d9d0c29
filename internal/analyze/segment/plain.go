package segment

import (
	"unicode/utf8"

	"semantic-browser/internal/page"
)

// ParseText reads plain text, in which blank lines part the paragraphs. The
// text stays as it is.
func ParseText(text string) *Document {
	doc := &Document{Text: validUTF8(text), Meta: map[string]string{}, SourceType: "text/plain"}
	doc.Blocks = paragraphs(doc.Text, 0, MaxBlocks)
	if len(doc.Blocks) == MaxBlocks {
		doc.Diagnostics.Add("blocks_merged", "the text reaches the limit of %d blocks, so the last one holds all the rest", MaxBlocks)
	}
	doc.Origins = make([]Origin, len(doc.Blocks))
	doc.identify()
	return doc
}

// paragraphs splits text, which starts at the code point offset, into at most limit blocks.
func paragraphs(text string, offset, limit int) []page.Block {
	var blocks []page.Block
	start, lineBreaks := 0, 0
	for index, char := range text {
		offset++
		if char == '\n' {
			lineBreaks++
		}
		if isBlank(char) || char == '\ufeff' {
			continue
		}
		if len(blocks) == 0 || lineBreaks > 1 && len(blocks) < limit {
			blocks, start = append(blocks, page.Block{Kind: page.KindParagraph, Span: page.Span{offset - 1}}), index
		}
		last := &blocks[len(blocks)-1]
		last.Text, last.Span[1] = text[start:index+utf8.RuneLen(char)], offset
		lineBreaks = 0
	}
	return blocks
}
