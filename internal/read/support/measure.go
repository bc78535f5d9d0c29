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

// MaySupport is false where a comparison of details forbids the verdict Supported, whatever the model says.
func (m Measures) MaySupport() bool { return m.Features != nil && len(m.Missing) == 0 && !m.Altered }

const contradiction = "contradiction"

// Measure gathers evidence, and has the model read it.
func (c Checker) Measure(ctx context.Context, text string, sources []*Source) (Measures, error) {
	text = spelledOut(text)
	s := &statement{text: text, terms: termsOf(text), details: detailsOf(text, opensWithName(text))}
	units, err := gather(ctx, s, sources, c.Embedder)
	if err != nil || len(units) == 0 {
		return Measures{}, err
	}
	if strings.EqualFold(strings.Join(strings.Fields(text), " "), units[0].text) {
		return s.measures(units[:1], 1, 0), nil // The page's own sentence needs no model.
	}
	return c.measure(ctx, s, units)
}

func (c Checker) measure(ctx context.Context, s *statement, units []*unit) (Measures, error) {
	entails, contradicts, err := c.Judge.Infer(ctx, premiseOf(units), s.text)
	return s.measures(units, entails, contradicts), err
}

func (s *statement) measures(units []*unit, entails, contradicts float64) Measures {
	premise := premiseOf(units)
	held := termsOf(premise)
	m := Measures{statement: s, units: units, Missing: s.missingIn(units), Altered: s.alters(units[0]), SameSubject: s.sharesSubject(premise)}
	m.Features = logistic.Features{
		"entailment": logOdds(entails), contradiction: logOdds(contradicts),
		"words held":         s.terms.shareIn(held),
		"words held by best": s.terms.shareIn(termsOf(premiseOf(units[:1]))),
		"words missing":      math.Log1p(float64(len(s.terms) - s.terms.shared(held))),
		"details":            math.Log1p(float64(len(s.figures) + len(s.codes) + len(s.names))),
		"forbidden":          logistic.If(len(m.Missing) > 0 || m.Altered),
	}
	return m
}

func logOdds(p float64) float64 {
	const surest = 7 // Past one in a thousand, the model's odds are noise.
	return logistic.Clamp(math.Log(p/(1-p)), -surest, surest)
}
