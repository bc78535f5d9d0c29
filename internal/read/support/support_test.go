package support_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/model/modeltest"
	"semantic-browser/internal/read/support"
)

const harbour = `<h1>Skerry ferry</h1>
	<p>The ferry was built in Bergen by Nordic Steel Works. It entered service on 2019-03-05. Dogs are welcome on every deck.
	<p>Last year the ferry carried 1,240,000 passengers. Its captain is Ingrid Solberg. The harbour master is Ole Haugen.
	<p>A season ticket costs <del>$300</del> $240.
	<table><tr><th>Route<th>Fare<tr><td>Outer Skerry<td>$12<tr><td>Gull Island<td>$7</table>
	<table><tr><th>Service<th>Economy<th>Lounge<tr><td>Hot meals<td>✗<td>✓</table>
	<h2>Day Cabin</h2><p>It sleeps two. Price: $40<h2>Day Cabin Plus</h2><p>It sleeps four. Price: $65`

func check(t testing.TB, judge support.Judge, statement string) (finding support.Finding, evidence []string) {
	t.Helper()
	doc, err := segment.Parse(t.Context(), harbour, "")
	require.NoError(t, err)
	finding, err = support.Checker{Judge: judge}.Check(t.Context(), statement, []*support.Source{support.NewSource("Skerry ferry", doc.Blocks)})
	require.NoError(t, err)
	for _, e := range finding.Evidence {
		evidence = append(evidence, e.Span.In([]rune(doc.Text)))
	}
	return finding, evidence
}

func TestVerdictsAndTheirEvidence(t *testing.T) {
	for statement, want := range map[string]struct {
		verdict  support.Verdict
		evidence []string
	}{
		"You may bring a dog on board.":          {support.Supported, []string{"Dogs are welcome on every deck."}},
		"The fare to Gull Island is $7.":         {support.Supported, []string{"Gull Island\t$7"}},
		"Dogs are banned from the decks.":        {support.Contradicted, []string{"Dogs are welcome on every deck."}},
		"A season ticket includes free parking.": {support.Unsupported, []string{"A season ticket costs $300 $240."}},
		"The ferry, built in Bergen, has Ingrid Solberg as its captain.": {
			support.Supported, []string{"The ferry was built in Bergen by Nordic Steel Works.", "Its captain is Ingrid Solberg."},
		},
	} {
		finding, evidence := check(t, modeltest.Judge(t), statement)
		assert.Equal(t, want.verdict, finding.Verdict, statement)
		assert.Equal(t, want.evidence, evidence, statement)
	}
}

func TestOneThingsFactsAreNotAnothers(t *testing.T) {
	for statement, want := range map[string]bool{
		"The Day Cabin sleeps two.": true, "The Day Cabin sleeps four.": false,
		"Day Cabin Plus: Price: $65": true, "Day Cabin Plus: Price: $40": false,
		"Hot meals are served in the Lounge.": true, "Hot meals are served in Economy.": false,
		"The ferry entered service on 2019-03-05.": true,
	} {
		finding, evidence := check(t, modeltest.Judge(t), statement)
		assert.Equal(t, want, finding.Verdict == support.Supported, "%s %v %q", statement, finding, evidence)
	}
}

func TestAnUnrelatedStatementStillShowsAPassage(t *testing.T) {
	finding, evidence := check(t, credulous{}, "Quasars emit gamma rays.")
	assert.Equal(t, support.Unsupported, finding.Verdict)
	assert.Len(t, evidence, 1)
}

// credulous believes everything, so that only the comparison of details can refuse.
type credulous struct{}

func (credulous) Infer(context.Context, string, string) (entails, contradicts float64, _ error) {
	return 0.999, 0.0001, nil
}

var details = map[string]bool{
	"The ferry entered service on 5 March 2019.":           true,
	"The ferry entered service on 5 April 2019.":           false,
	"The ferry entered service in the 2010s.":              true,
	"The ferry entered service in the 1990s.":              false,
	"The ferry entered service in 2018.":                   false,
	"Last year the ferry carried 1.2 million passengers.":  true,
	"Last year the ferry carried 1.4 million passengers.":  false,
	"The ferry carried over 1,000,000 passengers.":         true,
	"The ferry carried over 2,000,000 passengers.":         false,
	"The ferry was built by NSW.":                          true,
	"The ferry was built in Nordic by Nordic Steel Works.": false,
	"The captain is Solberg.":                              true,
	"The captain is Astrid Solberg.":                       false,
	"Its captain is Ingrid Haugen.":                        false,
	"A season ticket costs $240.":                          true,
	"A season ticket costs $300.":                          false,
	"A season ticket costs €240.":                          false,
	"Dogs are not welcome on every deck.":                  false,
}

func TestADetailThatIsNotBorneOutIsNeverSupported(t *testing.T) {
	for statement, want := range details {
		finding, _ := check(t, credulous{}, statement)
		assert.Equal(t, want, finding.Verdict == support.Supported, "%s %v", statement, finding)
	}
}

func FuzzCheck(f *testing.F) {
	for statement := range details {
		f.Add(statement)
	}
	f.Fuzz(func(t *testing.T, statement string) {
		if finding, _ := check(t, credulous{}, statement[:min(len(statement), 1000)]); finding.Verdict == support.Supported {
			assert.Empty(t, finding.Missing)
		}
	})
}
