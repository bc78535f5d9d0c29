package support

import (
	"context"
	"math"
	"strings"

	"semantic-browser/internal/analyze/logistic"
)

// Measures are all that a verdict rests on.
type Measures struct {
	// Features is nil if no passage bears on the statement.
	Features logistic.Features
	// Missing is as in a Finding.
	Missing []string
	// Altered is set if the statement copies a sentence but for a detail or a negation.
	Altered bool
	// SameSubject is set if the evidence is about what the statement is about.
	SameSubject bool

	statement *statement
	units     []*unit
}

// isForbidden is true where a comparison of details rules out the verdict Supported, whatever the model says.
func (m Measures) isForbidden() bool { return len(m.Missing) > 0 || m.Altered }

const contradiction = "contradiction"

// Measure gathers evidence, and has the model read it.
func (c Checker) Measure(ctx context.Context, text string, sources []*Source) (Measures, error) {
	text = spelledOut(text)
	s := &statement{text: text, terms: termsOf(text), details: detailsOf(text, opensWithName(text))}
	units, nearest, err := gather(ctx, s, sources, c.Embedder)
	switch {
	case err != nil, len(units) == 0 && nearest == nil:
		return Measures{}, err
	case len(units) == 0:
		return Measures{units: []*unit{nearest}}, nil
	}
	if strings.EqualFold(strings.Join(strings.Fields(text), " "), units[0].text) {
		return s.measures(readPremise(units[:1]), 1, 0), nil // The page's own sentence needs no model.
	}
	return c.measure(ctx, s, readPremise(units))
}

// premise is some units as the model reads them, with their terms and details.
type premise struct {
	units []*unit
	text  string
	terms termSet
	details
}

func readPremise(units []*unit) *premise {
	text := premiseOf(units)
	return &premise{units, text, termsOf(text), detailsOf(text, true)}
}

func (c Checker) measure(ctx context.Context, s *statement, p *premise) (Measures, error) {
	entails, contradicts, err := c.Judge.Infer(ctx, p.text, s.text)
	return s.measures(p, entails, contradicts), err
}

func (s *statement) measures(p *premise, entails, contradicts float64) Measures {
	m := Measures{statement: s, units: p.units, Missing: s.missingIn(p), Altered: s.alters(p.units[0]), SameSubject: s.sharesSubject(p)}
	m.Features = logistic.Features{
		"entailment": logOdds(entails), contradiction: logOdds(contradicts),
		"words held":         s.terms.shareIn(p.terms),
		"words held by best": s.terms.shareIn(termsOf(premiseOf(p.units[:1]))),
		"words missing":      math.Log1p(float64(len(s.terms) - s.terms.shared(p.terms))),
		"details":            math.Log1p(float64(len(s.figures) + len(s.codes) + len(s.names))),
		"forbidden":          logistic.If(m.isForbidden()),
	}
	return m
}

func logOdds(p float64) float64 {
	const surest = 7 // Past one in a thousand, the model's odds are noise.
	return logistic.Clamp(math.Log(p/(1-p)), -surest, surest)
}
