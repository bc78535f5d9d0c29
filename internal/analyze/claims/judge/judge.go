// Package judge reads one English sentence: whether it states something
// checkable, how much it hedges, and whose word it is.
//
// Linear models decide. The trainer in tools/claims uses the same
// feature functions, so a change to one needs `make train-claims`.
package judge

import (
	"embed"
	"slices"

	"semantic-browser/internal/analyze/linear"
	"semantic-browser/internal/page"
)

//go:embed models
var models embed.FS

// Model returns one of the trained models, by the name of its file.
func Model(name string) func() linear.Model { return linear.Embedded(models, name) }

var (
	// checkworthy finds the facts in argument and talk, and expository knows
	// the plain statements of a reference work. Either makes a claim.
	checkworthy, expository = Model("checkworthy"), Model("expository")
	statements, hedges      = Model("statement"), Model("hedge")
	reports, speakers       = Model("reported"), Model("speaker")
	// verbs lists base forms. A weight is above zero for one that is a verb more often than a noun.
	verbs = Model("verbs")
)

// A sentence that passes on somebody's word may score this far below each claim model's threshold,
// as one can check that it was said. Wider margins let in the small talk of debates.
const (
	ReportedCheckworthyMargin = 0.5
	ReportedExpositoryMargin  = 4
)

// Verdict is what a sentence's own words show.
type Verdict struct {
	// Statement is above zero for a statement, and Checkable if there is also something to check. Both are log odds.
	Statement, Checkable float32
	Stance               page.Stance
	Hedge                page.Hedge
	Speaker              string
}

// Read judges a sentence.
func Read(s *Sentence) Verdict {
	cues, features := cuesOf(s), s.CheckableFeatures()
	worthy, plain := checkworthy().Score(features), expository().Score(features)
	verdict := Verdict{Statement: s.Statement(), Stance: page.StanceAsserted, Hedge: cues.grade()}
	isMisread := s.speaker != "" && speakers().Score(s.SpeakerFeatures()) < 0
	switch {
	case reports().Score(s.ReportedFeatures()) > 0 && (!isMisread || slices.Contains(s.classes, `"`)):
		verdict.Stance = page.StanceReported
		worthy, plain = worthy+ReportedCheckworthyMargin, plain+ReportedExpositoryMargin
		if !isMisread {
			verdict.Speaker = s.speaker
		}
	case cues.doubts > 0:
		verdict.Stance = page.StanceUncertain
	}
	if verdict.Checkable = max(worthy, plain); s.Quotes() && !isMisread {
		verdict.Checkable = max(verdict.Checkable, 1)
	}
	return verdict
}
