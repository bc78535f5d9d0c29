// Package support judges whether pages bear a statement out. It gathers evidence by words
// and meaning, asks an entailment model, and compares numbers, dates and names itself.
// A verdict is a model's opinion, and no proof.
package support

import (
	"context"
	_ "embed" // The weights are part of the program.
	"encoding/json"
	"math"
	"sync"

	"semantic-browser/internal/analyze/logistic"
	"semantic-browser/internal/page"
	"semantic-browser/internal/read/passage"
)

// Verdict is what the sources say of a statement.
type Verdict string

// The verdicts.
const (
	Supported    Verdict = "supported"
	Contradicted Verdict = "contradicted"
	// Unsupported also covers a statement of which only a part is borne out.
	Unsupported Verdict = "unsupported"
	// Unchecked is for a statement that no model judged.
	Unchecked Verdict = "unchecked"
)

// Judge is an entailment model.
type Judge interface {
	Infer(ctx context.Context, premise, hypothesis string) (entails, contradicts float64, err error)
}

// Checker judges statements. Its Embedder may be nil, and evidence is then found by words.
type Checker struct {
	Judge    Judge
	Embedder passage.Embedder
}

// Finding is the outcome for one statement.
type Finding struct {
	Verdict Verdict
	// Confidence is the probability that the verdict is right.
	Confidence float64
	// Evidence decides the verdict or, for Unsupported, is the nearest passage.
	Evidence []Evidence
	// Missing lists the numbers, dates and names that the evidence does not bear out.
	Missing []string
}

// Lacking returns the finding for a statement that also has a detail, such as a quote, that is not borne out.
func (f Finding) Lacking(detail string) Finding {
	if f.Missing = append(f.Missing, detail); f.Verdict == Supported {
		f.Verdict, f.Confidence = Unsupported, maxConfidence
	}
	return f
}

// Evidence is a sentence or a table row.
type Evidence struct {
	Source *Source
	Span   page.Span
}

type statement struct {
	text  string
	terms termSet
	details
}

// Check judges a statement by all the sources together.
func (c Checker) Check(ctx context.Context, text string, sources []*Source) (Finding, error) {
	m, err := c.Measure(ctx, text, sources)
	if err != nil {
		return Finding{}, err
	}
	finding := Finding{Missing: m.Missing}
	finding.Verdict, finding.Confidence = Trained().Decide(m)
	decisive := m.units[:min(len(m.units), 1)]
	switch finding.Verdict {
	case Supported:
		decisive, err = c.fewest(ctx, m, Trained().supports)
	case Contradicted:
		decisive, err = c.fewest(ctx, m, func(part Measures) bool { return part.Features[contradiction] > 0 })
	}
	for _, u := range inPageOrder(decisive) {
		finding.Evidence = append(finding.Evidence, Evidence{u.source, u.span})
	}
	return finding, err
}

// maxTrials bounds the further passes of the model that go into showing less evidence.
const maxTrials = 3

// fewest returns the shortest run of the best units that decides as all of them did.
func (c Checker) fewest(ctx context.Context, all Measures, decides func(Measures) bool) ([]*unit, error) {
	for count, trials := 1, 0; count < len(all.units) && trials < maxTrials; count++ {
		part := readPremise(all.units[:count])
		if len(all.statement.missingIn(part)) > len(all.Missing) {
			continue
		}
		trials++
		if m, err := c.measure(ctx, all.statement, part); err != nil || decides(m) {
			return part.units, err
		}
	}
	return all.units, nil
}

// Weights turn measures into probabilities.
type Weights struct{ Supported, Contradicted logistic.Features }

//go:embed weights.json
var weights []byte

// Trained returns the weights that `make train-support` fitted.
var Trained = sync.OnceValue(func() (w Weights) {
	if err := json.Unmarshal(weights, &w); err != nil {
		panic("support: weights.json: " + err.Error())
	}
	return w
})

func (w Weights) supports(m Measures) bool {
	return !m.isForbidden() && w.Supported.Score(m.Features) > 0
}

// leastContradiction is above a half, since calling a true statement false is the worst error.
const leastContradiction = 0.6

// maxConfidence admits that no set of labels shows a model to be surer.
const maxConfidence = 0.99

// Decide gives the verdict, and the probability that it is right.
func (w Weights) Decide(m Measures) (Verdict, float64) {
	if m.Features == nil {
		return Unsupported, maxConfidence
	}
	rounded := func(p float64) float64 { return min(math.Round(100*p)/100, maxConfidence) }
	supported, contradicted := w.Supported.Probability(m.Features), w.Contradicted.Probability(m.Features)
	switch {
	case w.supports(m):
		return Supported, rounded(supported)
	case m.SameSubject && contradicted > leastContradiction:
		return Contradicted, rounded(contradicted)
	}
	// Where a missing detail overrules the model, the verdict is no worse than a toss.
	return Unsupported, rounded(max(1-supported, 0.5))
}
