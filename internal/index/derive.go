package index

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/abadojack/whatlanggo"

	"semantic-browser/internal/page"
	"semantic-browser/internal/text"
)

// maxRepeatedBytes bounds the title, headings and names that segments repeat.
// Otherwise a page's documents could grow with the square of its size.
const maxRepeatedBytes = 500

// DocumentsOf returns what an analysed page puts in the index: itself, and its
// main blocks, passages, tables and entities. Each entity counts this page alone.
func DocumentsOf(analysis *page.Analysis) Documents {
	origin, pageID := originOf(&analysis.Envelope), PageIDOf(analysis)
	origin.Title = titleOf(analysis)
	entities, mentioned := entitiesOf(analysis.Semantics.Entities)
	documents := Documents{Entities: entities}
	linker := newLinker(origin.URL, analysis.Blocks)
	taken := make(map[string]bool, len(analysis.Blocks))
	var body, headings []string
	passages := passager{title: origin.Title, linker: linker}
	repeated := origin
	repeated.Title = abridge(origin.Title)

	for position := range analysis.Blocks {
		block := &analysis.Blocks[position]
		if !block.IsMain() {
			continue
		}
		id := page.Digest(pageID, block.ID)
		if taken[id] { // A posted analysis may repeat a block id.
			id = page.Digest(pageID, block.ID, strconv.Itoa(position))
		}
		taken[id] = true

		segment := segmentOf(block, mentioned[block.ID])
		segment.ID, segment.PageID, segment.Origin, segment.Link = id, pageID, repeated, linker.link(block)
		delete(mentioned, block.ID)
		passages.add(block, len(documents.Segments))
		documents.Segments = append(documents.Segments, segment)
		if block.Table != nil {
			documents.Tables = append(documents.Tables, tableOf(&segment, block))
		}
		body = append(body, block.Text)
		if block.Kind == page.KindHeading {
			headings = append(headings, block.Text)
		}
	}

	documents.Passages = passages.passages
	documents.Pages = []PageDoc{{
		ID: pageID, Origin: origin,
		Status: analysis.Envelope.Status, ContentType: analysis.Envelope.ContentType,
		TextSize: textSize(analysis),
		Summary:  cmp.Or(analysis.Summaries.Abstract, analysis.Summaries.TLDR),
		Body:     strings.Join(body, "\n"), Headings: strings.Join(headings, "\n"),
	}}
	documents.English = mayBeEnglish(origin.Lang, documents.Pages[0].Body)
	return documents
}

// mayBeEnglish looks at the text if no language is named, as in another program's analysis.
func mayBeEnglish(language, body string) bool {
	if base := text.BaseLanguage(language); base != "" && base != "und" {
		return base == "en"
	}
	const sampleBytes = 4096 // More would not change the guess.
	guess := whatlanggo.Detect(text.Clip(body, sampleBytes))
	if guess.Script != nil && guess.Script != unicode.Latin {
		return false
	}
	return guess.Lang == whatlanggo.Eng || !guess.IsReliable()
}

// maxRepetitionBytes bounds what a page's segments repeat, all told. The most
// blocks that a page may have fit, with an address of 200 bytes.
const maxRepetitionBytes = 128 << 20

// CheckSize refuses an analysis whose documents would be out of all proportion
// to it, since each segment repeats the page's address and labels.
func CheckSize(analysis *page.Analysis) error {
	envelope := &analysis.Envelope
	each := 2*len(envelope.Source.URI) + len(envelope.PageID) + len(envelope.SnapshotID) + len(envelope.Language)
	for _, label := range envelope.Labels {
		const overhead = 32 // a label is a tag as well as a string
		each += len(label) + overhead
	}
	segments := 0
	for i := range analysis.Blocks {
		if analysis.Blocks[i].IsMain() {
			segments++
		}
	}
	if segments > 0 && each > maxRepetitionBytes/segments {
		return page.Errorf(page.CodeTooLarge,
			"%d segments would each repeat %d bytes of address, ids and labels, which is over %d MiB in all; shorten those",
			segments, each, maxRepetitionBytes>>20)
	}
	return nil
}

// PageIDOf returns the id under which an analysis is indexed. One that another
// program made has no page id, and may have no address either.
func PageIDOf(analysis *page.Analysis) string {
	switch envelope := &analysis.Envelope; {
	case envelope.PageID != "":
		return envelope.PageID
	case envelope.Source.URI != "":
		return page.IDOf(envelope.Source.URI)
	default:
		return page.Digest(envelope.ID)
	}
}

func originOf(envelope *page.Envelope) Origin {
	origin := Origin{
		SnapshotID: envelope.SnapshotID,
		URL:        envelope.Source.URI,
		Lang:       envelope.Language,
		Labels:     envelope.Labels,
	}
	if normal, err := url.Parse(page.NormalizeURL(origin.URL)); err == nil {
		origin.Host = normal.Hostname()
	}
	if fetched := envelope.Source.FetchedAt; !fetched.IsZero() {
		origin.FetchedAt = fetched.UnixMilli()
	}
	return origin
}

// titleOf falls back on the first heading, as another program's envelope has no title.
func titleOf(analysis *page.Analysis) string {
	first := slices.IndexFunc(analysis.Blocks, func(block page.Block) bool { return block.Kind == page.KindHeading && block.IsMain() })
	if analysis.Envelope.Title != "" || first < 0 {
		return analysis.Envelope.Title
	}
	return analysis.Blocks[first].Text
}

func abridge(name string) string {
	if len(name) <= maxRepeatedBytes {
		return name
	}
	return text.Clip(name, maxRepeatedBytes) + "…"
}

// entitiesOf returns a document for each entity, and the entities of each block.
func entitiesOf(entities []page.Entity) ([]EntityDoc, map[string][]*page.Entity) {
	var documents []EntityDoc
	mentioned := map[string][]*page.Entity{}
	positions := map[string]int{}
	for i := range entities {
		entity := &entities[i]
		position, known := positions[entity.ID]
		if !known {
			position = len(documents)
			positions[entity.ID] = position
			documents = append(documents, EntityDoc{
				ID: entity.ID, Name: entity.Name, Type: entity.Type, Aliases: entity.Aliases, PageCount: 1,
			})
		}
		documents[position].Mentions += len(entity.Mentions)
		for _, mention := range entity.Mentions {
			if inBlock := mentioned[mention.Block]; len(inBlock) == 0 || inBlock[len(inBlock)-1].ID != entity.ID {
				mentioned[mention.Block] = append(inBlock, entity)
			}
		}
	}
	return documents, mentioned
}

func segmentOf(block *page.Block, mentioned []*page.Entity) SegmentDoc {
	segment := SegmentDoc{
		Block: block.ID, Kind: block.Kind, Text: block.Text,
		OffsetStart: block.Span.Start(), OffsetEnd: block.Span.End(),
	}
	for _, heading := range block.Path {
		segment.Path = append(segment.Path, abridge(heading))
	}
	segment.PathHint = strings.Join(segment.Path, " > ")
	for _, entity := range mentioned {
		segment.Entities = append(segment.Entities, entity.ID)
		segment.EntityNames = append(segment.EntityNames, abridge(entity.Name))
	}
	return segment
}

func tableOf(segment *SegmentDoc, block *page.Block) TableDoc {
	table := block.Table
	rows := table.Rows
	if rows == nil {
		rows = [][]string{}
	}
	return TableDoc{
		ID: segment.ID, PageID: segment.PageID, Block: segment.Block, Origin: segment.Origin,
		Caption: table.Caption, Columns: table.Columns, Rows: rows,
		PathHint: segment.PathHint, Link: segment.Link,
		Layout: TableLayout{Whole: WholeOf(block.Text, block.Span), Rows: rowSpans(table), Inserted: insertedIn(block)},
	}
}

// rowSpans locates each row by its own cells, leaving out those merged from above.
func rowSpans(table *page.Table) []page.Span {
	spans, above := make([]page.Span, len(table.CellSpans)), 0
	for i, cells := range table.CellSpans {
		for _, cell := range cells {
			if cell.Start() < above || cell.Len() <= 0 {
				continue
			}
			if spans[i].Len() == 0 {
				spans[i] = cell
			}
			spans[i][1] = max(spans[i].End(), cell.End())
		}
		above = max(above, spans[i].End())
	}
	return spans
}

// textSize measures the rendered text, which ends with its last block.
func textSize(analysis *page.Analysis) int {
	if analysis.Text != "" {
		return utf8.RuneCountInString(analysis.Text)
	}
	for _, block := range slices.Backward(analysis.Blocks) {
		if block.Span.End() > 0 {
			return block.Span.End()
		}
	}
	size := 0
	for i := range analysis.Blocks { // Spans are optional in a posted analysis.
		size += utf8.RuneCountInString(analysis.Blocks[i].Text)
	}
	return size
}
