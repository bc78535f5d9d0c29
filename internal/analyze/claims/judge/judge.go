// Package judge reads one English sentence: whether it states something
// checkable, how much it hedges, and whose word it is.
//
// Four linear models decide. The trainer in tools/claims uses the same
// feature functions, so a change to one needs `make train-claims`.
package judge

import (
	_ "embed"
	"sync"

	"semantic-browser/internal/analyze/claims/linear"
	"semantic-browser/internal/page"
)

var (
	//go:embed models/checkworthy.tsv
	checkworthyWeights string
	//go:embed models/expository.tsv
	expositoryWeights string
	//go:embed models/hedge.tsv
	hedgeWeights string
	//go:embed models/reported.tsv
	reportedWeights string
)

// Judge holds the models.
type Judge struct {
	// checkworthy finds the facts in argument and talk, and expository knows
	// the plain statements of a reference work. Either makes a claim.
	checkworthy, expository linear.Model
	hedge, reported         linear.Model
}

// Trained returns the judge whose models are built into the binary.
var Trained = sync.OnceValue(func() *Judge {
	return &Judge{mustParse(checkworthyWeights), mustParse(expositoryWeights), mustParse(hedgeWeights), mustParse(reportedWeights)}
})

func mustParse(weights string) linear.Model {
	model, err := linear.Parse(weights)
	if err != nil {
		panic(err)
	}
	return model
}

// Standing says how surely a sentence is a claim.
type Standing int

// The standings, each above the one before.
const (
	NoStatement Standing = iota // a question, an instruction or a label
	Talk                        // a statement with nothing to check
	Plain                       // a claim if the page around it is expository
	Checkable                   // a claim anywhere
	Expository                  // a claim anywhere, and written as in a reference work
)

// plainMargin is how far below the expository model's threshold a plain sentence may score.
const plainMargin = 2

// A sentence that passes on somebody's word may score this far below each claim model's threshold,
// as one can check that it was said. Wider margins let in the small talk of debates.
const (
	ReportedCheckworthyMargin = 0.5
	ReportedExpositoryMargin  = 4
)

// Verdict is what a sentence's own words show.
type Verdict struct {
	Standing Standing
	Stance   page.Stance
	Hedge    page.Hedge
	Speaker  string
}

// Read judges a sentence.
func (j *Judge) Read(s *Sentence) Verdict {
	cues, reported := j.cuesOf(s), j.reported.Score(s.ReportedFeatures()) > 0
	verdict := Verdict{Standing: j.standingOf(s, reported), Stance: page.StanceAsserted, Hedge: cues.grade()}
	switch {
	case reported:
		verdict.Stance, verdict.Speaker = page.StanceReported, s.Speaker()
	case cues.doubts > 0:
		verdict.Stance = page.StanceUncertain
	}
	return verdict
}

func (j *Judge) standingOf(s *Sentence, reported bool) Standing {
	if !s.IsStatement() {
		return NoStatement
	}
	features := s.CheckableFeatures()
	expository := j.expository.Score(features)
	switch {
	case expository > 0 && !s.Opines():
		return Expository
	case j.checkworthy.Score(features) > 0, s.Quotes():
		return Checkable
	case reported && (j.checkworthy.Score(features) > -ReportedCheckworthyMargin || expository > -ReportedExpositoryMargin && !s.Opines()):
		return Checkable
	case expository > -plainMargin && s.isImpersonal(), s.speaker != "":
		return Plain
	}
	return Talk
}
