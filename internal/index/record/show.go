package record

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"semantic-browser/internal/index"
	"semantic-browser/internal/index/rank"
	"semantic-browser/internal/index/words"
	"semantic-browser/internal/page"
)

// maxHighlights is more than a list of hits can show for one.
const maxHighlights = 100

// showEach decodes a window's records, and turns each into a hit.
func showEach[Source, Doc any](ctx context.Context, window []*candidate, show func(*Source, *candidate) Doc) ([]Doc, error) {
	docs := make([]Doc, len(window))
	for i, c := range window {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		source, err := decode[Source](c.Source)
		if err != nil {
			return nil, err
		}
		docs[i] = show(source, c)
	}
	return docs, nil
}

func (s *search) pages(ctx context.Context, window []*candidate) ([]index.PageDoc, error) {
	return showEach(ctx, window, func(source *pageSource, c *candidate) index.PageDoc {
		doc, match := source.PageDoc, s.marker(c, source.Lang)
		match.mark("title", doc.Title)
		match.mark("summary", doc.Summary)
		if len(source.Passages) > 0 {
			best := source.bestPassage(match.highlighter, c.near, s.weights)
			match.Passage, doc.Link = &best.Passage, doc.Link+best.Link
			doc.PassageHighlights = match.find(best.Text)
		}
		doc.Match = match.Match
		return doc
	})
}

func (p *pageSource) bestPassage(highlighter *words.Highlighter, near []nearPassage, weights *rank.Weights) linkedPassage {
	texts, evidence := make([]string, len(p.Passages)), make([]rank.Evidence, len(p.Passages))
	for i, passage := range p.Passages {
		texts[i] = passage.Text
	}
	for _, passage := range near {
		if passage.Passage < len(evidence) { // A version is only a hash.
			evidence[passage.Passage].Meaning = passage.closeness
		}
	}
	scores := highlighter.Scores(texts)
	for i := range scores {
		evidence[i].Words = scores[i]
		scores[i] = weights.Score(evidence[i])
	}
	return p.Passages[highest(scores)]
}

func (s *search) segments(ctx context.Context, window []*candidate) ([]index.SegmentDoc, error) {
	var wanted []Ref
	docs, err := showEach(ctx, window, func(source *segmentSource, c *candidate) index.SegmentDoc {
		doc, match := source.SegmentDoc, s.marker(c, source.Lang)
		match.mark("text", doc.Text)
		doc.Match = match.Match
		wanted = append(wanted, Ref{c.Digest, c.Version, source.InPassage})
		return doc
	})
	if err != nil {
		return nil, err
	}
	passages, err := s.passagesAround(ctx, window, docs, wanted)
	if err != nil {
		return nil, err
	}
	for i := range docs {
		s.place(&docs[i], passages[i])
	}
	return docs, nil
}

// passagesAround returns the passage of each segment that lies in just one, or whose passage was ranked.
func (s *search) passagesAround(ctx context.Context, window []*candidate, docs []index.SegmentDoc, refs []Ref) ([]*passageSource, error) {
	var wanted []Ref
	for i, c := range window {
		if c.passage == nil && !isLong(&docs[i]) {
			wanted = append(wanted, refs[i])
		}
	}
	sources, err := s.fetch(ctx, passagesOf(s.request.Slug), wanted)
	if err != nil {
		return nil, err
	}
	passages := make([]*passageSource, len(window))
	for i, c := range window {
		if passages[i] = c.passage; c.passage == nil && !isLong(&docs[i]) && sources[refs[i]] != nil {
			if passages[i], err = decode[passageSource](sources[refs[i]]); err != nil {
				return nil, err
			}
		}
	}
	return passages, nil
}

func isLong(doc *index.SegmentDoc) bool { return len(doc.Text) > index.MaxPassageBytes }

// place gives a segment its passage or, without one, the best piece of itself.
func (s *search) place(doc *index.SegmentDoc, passage *passageSource) {
	switch {
	case doc.Text == "":
	case passage != nil:
		doc.Passage = &passage.Passage
	default:
		whole := index.WholeOf(doc.Text, page.Span{doc.OffsetStart, doc.OffsetEnd})
		doc.Passage = new(bestPiece(whole, s.highlighter.In(doc.Lang)))
	}
}

func bestPiece(whole index.Passage, highlighter *words.Highlighter) index.Passage {
	pieces := slices.Collect(whole.Pieces())
	if len(pieces) <= 1 {
		return whole
	}
	texts := make([]string, len(pieces))
	for i, piece := range pieces {
		texts[i] = piece.Text
	}
	return pieces[highest(highlighter.Scores(texts))]
}

func (s *search) entities(ctx context.Context, window []*candidate) ([]index.EntityDoc, error) {
	return showEach(ctx, window, func(doc *index.EntityDoc, c *candidate) index.EntityDoc {
		match := s.marker(c, "")
		match.mark("name", doc.Name)
		match.markEach("aliases", doc.Aliases)
		doc.Match = match.Match
		return *doc
	})
}

func (s *search) tables(ctx context.Context, window []*candidate) ([]index.TableDoc, error) {
	return showEach(ctx, window, func(source *tableSource, c *candidate) index.TableDoc {
		doc, match := source.TableDoc, s.marker(c, source.Lang)
		match.mark("caption", doc.Caption)
		match.markEach("columns", doc.Columns)
		for i, row := range doc.Rows {
			match.markEach(fmt.Sprint("rows.", i), row)
		}
		if best := bestPiece(source.bestRows(match.highlighter, c.near), match.highlighter); best.Text != "" {
			match.Passage = &best
			if best != source.Layout.Whole {
				doc.Link = index.LinkTo(best, doc.Link, source.Layout.Inserted)
			}
		}
		doc.Match = match.Match
		return doc
	})
}

// bestRows returns the row with the most of the words, or else the rows closest in meaning, or else the table.
func (t *tableSource) bestRows(highlighter *words.Highlighter, near []nearPassage) index.Passage {
	whole := t.Layout.Whole
	placed := whole.Span != page.Span{} && len(t.Layout.Rows) == len(t.Rows)
	texts := make([]string, len(t.Rows))
	for i, row := range t.Rows {
		texts[i] = strings.Join(row, "\t")
	}
	if scores := highlighter.Scores(texts); len(scores) > 0 && slices.Max(scores) > 0 {
		if !placed {
			return index.Passage{Text: texts[highest(scores)]}
		}
		if row := whole.Within(t.Layout.Rows[highest(scores)]); row.Text != "" {
			return row
		}
	}
	if placed && len(near) > 0 {
		if rows := whole.Within(near[0].Span); rows.Text != "" {
			return rows
		}
	}
	return whole
}

// marker gathers the highlights of one hit.
type marker struct {
	index.Match
	highlighter *words.Highlighter
}

func (s *search) marker(c *candidate, language string) *marker {
	return &marker{index.Match{Score: c.Score}, s.highlighter.In(language)}
}

func (m *marker) find(text string) []page.Span {
	return m.highlighter.Find(text, maxHighlights-len(m.Highlights))
}

func (m *marker) mark(field, text string) {
	for _, span := range m.find(text) {
		m.Highlights = append(m.Highlights, index.Highlight{Field: field, Span: span})
	}
}

func (m *marker) markEach(field string, texts []string) {
	for i, text := range texts {
		for _, span := range m.find(text) {
			m.Highlights = append(m.Highlights, index.Highlight{Field: fmt.Sprint(field, ".", i), Span: span})
		}
	}
}
