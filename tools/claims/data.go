package main

import (
	"fmt"
	"path/filepath"
	"unicode/utf8"

	"semantic-browser/internal/text/sentence"
	"semantic-browser/tools/corpus"
)

// record has the fields of every set that is used here.
type record struct {
	Text     string `json:"text"`
	Genre    string `json:"genre"`
	ID       string `json:"id"`
	Label    string `json:"label"`
	Query    string `json:"query"`
	Evidence string `json:"text_a"`
	Claim    string `json:"text_b"`
	Cues     []cue  `json:"cues"`
}

// cue is a span in code points.
type cue struct{ Start, End int }

func (r record) isPositive() bool {
	return r.Label == "CHECKWORTHY" || r.Label == "UNCERTAIN" || r.Label == "REPORTED"
}

func (r record) isCue(token sentence.Token) bool {
	at := utf8.RuneCountInString(r.Text[:token.Start])
	for _, c := range r.Cues {
		if c.Start <= at && at < c.End {
			return true
		}
	}
	return false
}

// folder holds the labelled text.
type folder string

func (f folder) read(set string) ([]record, error) {
	return corpus.Read[record](filepath.Join(string(f), set+".jsonl.gz"))
}

// tally counts decisions against labels.
type tally struct{ hits, falseAlarms, misses, rejections int }

func (t *tally) add(predicted, actual bool) {
	switch {
	case predicted && actual:
		t.hits++
	case predicted:
		t.falseAlarms++
	case actual:
		t.misses++
	default:
		t.rejections++
	}
}

func (t tally) precision() float64 { return percent(t.hits, t.hits+t.falseAlarms) }
func (t tally) recall() float64    { return percent(t.hits, t.hits+t.misses) }
func (t tally) f1() float64        { return percent(2*t.hits, 2*t.hits+t.falseAlarms+t.misses) }

func (t tally) String() string {
	switch {
	case t.hits+t.misses == 0:
		return fmt.Sprintf("%.1f%% taken, and none should be", percent(t.falseAlarms, t.falseAlarms+t.rejections))
	case t.falseAlarms+t.rejections == 0:
		return fmt.Sprintf("recall %.1f", t.recall())
	}
	return fmt.Sprintf("F1 %.1f (precision %.1f, recall %.1f)", t.f1(), t.precision(), t.recall())
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(max(1, whole)) }
