// Package judge reads one English sentence: whether it states something
// checkable, how much it hedges, and whose word it is.
//
// Three linear models decide. The trainer in tools/claims uses the same
// feature functions, so a change to one needs `make train-claims`.
package judge

import (
	_ "embed"
	"sync"

	"semantic-browser/internal/analyze/claims/linear"
	"semantic-browser/internal/page"
)

var (
	//go:embed models/checkable.tsv
	checkableWeights string
	//go:embed models/hedge.tsv
	hedgeWeights string
	//go:embed models/reported.tsv
	reportedWeights string
)

// Judge holds the three models.
type Judge struct {
	Checkable, Hedge, Reported linear.Model
}

// Trained returns the judge whose models are built into the binary.
var Trained = sync.OnceValue(func() *Judge {
	return &Judge{mustParse(checkableWeights), mustParse(hedgeWeights), mustParse(reportedWeights)}
})

func mustParse(weights string) linear.Model {
	model, err := linear.Parse(weights)
	if err != nil {
		panic(err)
	}
	return model
}

// Verdict is what a sentence's own words show.
type Verdict struct {
	IsClaim bool
	Stance  page.Stance
	Hedge   page.Hedge
	Speaker string
}

// Read judges a sentence.
func (j *Judge) Read(s *Sentence) Verdict {
	cues := j.cuesOf(s)
	verdict := Verdict{Stance: page.StanceAsserted, Hedge: cues.grade()}
	switch {
	case j.Reported.Score(s.ReportedFeatures()) > 0:
		verdict.Stance, verdict.Speaker = page.StanceReported, s.Speaker()
	case cues.doubts > 0:
		verdict.Stance = page.StanceUncertain
	}
	verdict.IsClaim = s.IsStatement() && j.Checkable.Score(s.CheckableFeatures()) > 0
	return verdict
}
