package layout

import (
	"context"
	"slices"

	"semantic-browser/internal/browse/document/pdf/geom"
	"semantic-browser/internal/browse/document/pdf/logit"
)

// sidewaysWords are more than the turned labels of a table's columns or a chart's axes usually have.
const sidewaysWords = 80

// upright turns a page so that most of its text is upright.
func upright(page geom.Page) geom.Page {
	var letters [4]int
	for _, word := range page.Words {
		if word.Turn != geom.Slanted {
			letters[word.Turn] += len(word.Text)
		}
	}
	return page.Upright(slices.Index(letters[:], slices.Max(letters[:])))
}

// takeTurned takes the stamps that run up the margin, and lays out a sideways table or passage by itself.
func (s *sheet) takeTurned(ctx context.Context, body geom.Style, judge logit.Judge) {
	const margin = 0.09 // of the page's width
	level := geom.Around(geom.Filter(s.Words, func(word geom.Word) bool { return word.Turn == 0 }))
	for turn := 1; turn < 4; turn++ {
		var stamps []geom.Word
		stamps, s.Words = geom.Split(s.Words, func(word geom.Word) bool {
			inMargin := word.Right < margin*s.Width || word.Left > (1-margin)*s.Width
			return word.Turn == turn && inMargin && word.OverlapX(level) < -word.Size
		})
		if len(stamps) > 0 {
			s.furniture = append(s.furniture, s.block(boilerplate, geom.NewPhrase(stamps)))
		}
		turned, rest := geom.Split(s.Words, func(word geom.Word) bool { return word.Turn == turn })
		if len(turned) < sidewaysWords {
			continue
		}
		page := s.Page
		page.Words, s.Words = turned, rest
		side := newSheet(ctx, page.Upright(turn), body, judge)
		side.flow(body, judge)
		s.aside, s.furniture = append(s.aside, side.blocks...), append(s.furniture, side.furniture...)
	}
}
