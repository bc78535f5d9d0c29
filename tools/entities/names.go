package main

import (
	"context"
	"encoding/json"
	"io"

	"semantic-browser/internal/analyze/entities"
	"semantic-browser/internal/page"
	"semantic-browser/tools/web/labels"
)

// lesson is a name for the reviser to learn from.
type lesson struct {
	Name   string      `json:"name"`
	Inputs []int16     `json:"inputs"`
	Keys   []uint32    `json:"keys"`
	Spans  []page.Span `json:"spans,omitempty"`
	Label  string      `json:"label,omitempty"`
}

func lessonOf(candidate *entities.Candidate) lesson {
	entity, profile := candidate.Entity(""), candidate.Profile
	l := lesson{Name: entity.Name, Inputs: profile.Inputs[:], Keys: profile.Keys[:]}
	for _, mention := range entity.Mentions {
		l.Spans = append(l.Spans, mention.Span)
	}
	return l
}

func profiles(text string) any {
	lessons := []lesson{}
	for candidate := range entities.Candidates(context.Background(), paragraphs(text)) {
		lessons = append(lessons, lessonOf(candidate))
	}
	return lessons
}

// writeLessons writes the labelled names of the training pages.
func writeLessons(pages string, out io.Writer) error {
	encoder := json.NewEncoder(out)
	return labels.Each(pages, labels.Train, func(p *labels.Page) error {
		for candidate := range entities.Candidates(context.Background(), p.Structure.EntityInput()) {
			l := lessonOf(candidate)
			if label, isLabelled := p.Find(p.Entities, l.Name); isLabelled {
				l.Spans, l.Label = nil, label.Code
				if err := encoder.Encode(l); err != nil {
					return err
				}
			}
		}
		return nil
	})
}
