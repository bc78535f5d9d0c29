package diff_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
	"semantic-browser/internal/read/diff"
)

// blocksOf makes paragraphs, and headings of the texts that start with "#".
func blocksOf(texts ...string) *page.Analysis {
	analysis := &page.Analysis{}
	for _, text := range texts {
		block := page.Block{Kind: page.KindParagraph, Text: text, Span: page.Span{0, len([]rune(text))}}
		if strings.HasPrefix(text, "#") {
			block.Kind, block.Level = page.KindHeading, strings.Count(text, "#")
		}
		analysis.Blocks = append(analysis.Blocks, block)
	}
	return analysis
}

// parse takes a <footer> for the only boilerplate.
func parse(t *testing.T, source string) (*page.Analysis, []rune) {
	t.Helper()
	const address = "https://quay.example/plans"
	doc, err := segment.Parse(t.Context(), source, address)
	require.NoError(t, err)
	for i, origin := range doc.Origins {
		if doc.Elements[origin.Container].Node.Data == "footer" {
			doc.Blocks[i].Region = page.RegionBoilerplate
		}
	}
	envelope := page.Envelope{Source: page.Source{URI: address}, DocumentTitle: doc.Meta["title"]}
	return &page.Analysis{Envelope: envelope, Blocks: doc.Blocks}, []rune(doc.Text)
}

// compare also checks that the fingerprints agree with the comparison.
func compare(t assert.TestingT, from, to *page.Analysis) diff.Changes {
	changes := diff.Compare(from, to)
	assert.Equal(t, changes.InContent(), diff.Fingerprint(from) != diff.Fingerprint(to))
	return changes
}

func describe(changes diff.Changes) (lines []string) {
	for _, block := range changes.Removed {
		lines = append(lines, "-"+block.Text)
	}
	for _, block := range changes.Added {
		lines = append(lines, "+"+block.Text)
	}
	for _, change := range changes.Changed {
		lines = append(lines, change.From.Text+" → "+change.To.Text)
	}
	return lines
}

func TestCompare(t *testing.T) {
	for name, test := range map[string]struct{ from, to, want string }{
		"Unchanged":     {"a|b|a", "a|b|a", ""},
		"MoveIsSilent":  {"a|b|c", "c|a|b", ""},
		"Added":         {"a|b", "a|new|b", "+new"},
		"Removed":       {"a|b|c", "a|c", "-b"},
		"Edited":        {"a|The ferry sails at nine.|b", "a|The ferry sails at ten.|b", "The ferry sails at nine. → The ferry sails at ten."},
		"EditedChinese": {"渡轮九点从港口出发", "渡轮十点从港口出发", "渡轮九点从港口出发 → 渡轮十点从港口出发"},
		"EditBesideAddition": {
			"a|The ferry sails at nine.", "a|Dogs travel free|The ferry sails at ten.",
			"+Dogs travel free|The ferry sails at nine. → The ferry sails at ten.",
		},
		"UnrelatedIsReplaced": {
			"a|The ferry sails at nine.|b", "a|Dogs travel free on all decks.|b",
			"-The ferry sails at nine.|+Dogs travel free on all decks.",
		},
		"OneOfManyLabels": {"Rope|In stock|Oars|In stock", "Rope|Sold out|Oars|In stock", "In stock → Sold out"},

		"SwappedUnderHeadings":  {"#Basic|$10|#Pro|$20", "#Basic|$20|#Pro|$10", "$10 → $20|$20 → $10"},
		"SwappedInCards":        {"Basic|Monthly|$10|Pro|Monthly|$20", "Basic|Monthly|$20|Pro|Monthly|$10", "$10 → $20|$20 → $10"},
		"SwappedAsHeadings":     {"#Basic|#$10|#Pro|#$20", "#Basic|#$20|#Pro|#$10", "#$10 → #$20|#$20 → #$10"},
		"SwappedStatus":         {"#Rope|In stock|#Oars|Sold out", "#Rope|Sold out|#Oars|In stock", "In stock → Sold out|Sold out → In stock"},
		"SwappedUnderSubheads":  {"#A|##Price|$1|#B|##Price|$2", "#A|##Price|$2|#B|##Price|$1", "$1 → $2|$2 → $1"},
		"OnePriceTakesAnothers": {"#Basic|$10|#Pro|$20", "#Basic|$20|#Pro|$30", "$10 → $20|$20 → $30"},
		"CardsReordered":        {"Basic|$10|Pro|$20", "Pro|$20|Basic|$10", ""},
		"SectionsReordered":     {"#A|a|b|#B|c", "#B|c|#A|a|b", ""},
		"HeadingRenamed":        {"#Basic|$10|Email help", "#Starter|$10|Email help", "#Basic → #Starter"},
		"HeadingInserted":       {"#A|a|b", "#A|a|#B|b", "+#B"},
		"MovedToOtherSection":   {"#Free|a|Backups|#Paid|b", "#Free|a|#Paid|b|Backups", "-Backups|+Backups"},
	} {
		t.Run(name, func(t *testing.T) {
			changes := compare(t, blocksOf(strings.Split(test.from, "|")...), blocksOf(strings.Split(test.to, "|")...))
			assert.Equal(t, test.want, strings.Join(describe(changes), "|"))
		})
	}
}

func TestCompare_Edits(t *testing.T) {
	const table = "<table><tr><th>Plan<th>Monthly<th>Yearly"
	for name, test := range map[string]struct{ from, to, want string }{
		"TwoSmallEdits": {
			"<p>Thé ferry sails at nine from the north quay and takes 40 minutes.",
			"<p>Thé ferry sails at ten from the north quay and takes 45 minutes.", "text nine→ten|text 40→45",
		},
		"StrikeOutMoved": {"<p><del>$30</del> $20", "<p>$30 <del>$20</del>", "strikeOut $30→$20"},
		"Link": {
			`<p>Get <a href="/v1.zip">it</a>`, `<p>Get <a href="/v2.zip">it</a>`,
			"link https://quay.example/v1.zip→https://quay.example/v2.zip",
		},
		"CellsSwapped": {
			table + "<tr><td>Basic<td>$10<td>$100<tr><td>Pro<td>$20<td>$200", table + "<tr><td>Basic<td>$20<td>$100<tr><td>Pro<td>$10<td>$200",
			"text $10→$20 Basic Monthly|text $20→$10 Pro Monthly",
		},
		"RowInserted": {
			table + "<tr><td>Pro<td>$20<td>$200", table + "<tr><td>Free<td>$0<td><tr><td>Pro<td>$20<td>$210",
			"text →Free Free Plan|text →$0 Free Monthly|text $200→$210 Pro Yearly",
		},
		"StrikeOutInCell": {
			table + "<tr><td>Pro<td>$20<td>$200", table + "<tr><td>Pro<td>$20<td><s>$200</s>", "strikeOut →$200 Pro Yearly",
		},
	} {
		t.Run(name, func(t *testing.T) {
			from, fromText := parse(t, test.from)
			to, toText := parse(t, test.to)
			changes := compare(t, from, to)
			require.Len(t, changes.Changed, 1)
			var lines []string
			for _, edit := range changes.Changed[0].Edits {
				lines = append(lines, strings.TrimSpace(fmt.Sprint(edit.Kind, " ", edit.From, "→", edit.To, " ", edit.Row, " ", edit.Column)))
				if edit.Kind != diff.EditLink {
					assert.Equal(t, [2]string{edit.From, edit.To}, [2]string{edit.FromSpan.In(fromText), edit.ToSpan.In(toText)})
				}
			}
			assert.Equal(t, test.want, strings.Join(lines, "|"))
		})
	}
}

func TestCompare_Noise(t *testing.T) {
	from, _ := parse(t, `<p><a href="/a?utm_source=x">Rope</a><footer>© 2024. Built 3 May 2024</footer><footer>Jobs</footer>`)
	to, _ := parse(t, `<p><a href="/a?utm_source=y">Rope</a><footer>© 2025. Built 9 June 2025</footer><footer>Careers</footer>`)
	changes := compare(t, from, to)
	assert.Equal(t, []string{"Jobs → Careers"}, describe(changes))
	assert.False(t, changes.InContent())
}

func TestCompare_Fields(t *testing.T) {
	product := func(name, price string) page.Item {
		return page.Item{Type: "Product", Fields: map[string]page.Field{
			"name": {Value: page.Value{Value: name}}, "price": {Value: page.Value{Value: price}},
		}}
	}
	from, _ := parse(t, "<title>Plans</title><p>Text")
	to, _ := parse(t, "<title>Prices</title><p>Text")
	from.Semantics.Items = []page.Item{product("Rope", "5"), product("Oars", "40")}
	to.Semantics.Items = []page.Item{product("Oars", "35"), product("Rope", "5")}
	assert.Equal(t, []diff.FieldChange{
		{Field: "title", From: "Plans", To: "Prices"}, {Field: "price", From: "40", To: "35", Type: "Product", Item: "Oars"},
	}, compare(t, from, to).Fields)
}

func TestCompareAcross(t *testing.T) {
	stored := blocksOf("Kettle", "$64^99", "Ships in two days.")
	old := diff.Readings{Own: stored, Common: stored}
	untouched := diff.Readings{Own: blocksOf("Kettle", "$64.99", "Ships in two days."), Common: stored}
	edited := diff.Readings{
		Own: blocksOf("Kettle", "$59.99", "Ships in two days."), Common: blocksOf("Kettle", "$59^99", "Ships in two days."),
	}
	assert.Empty(t, describe(diff.CompareAcross(old, untouched)))
	assert.Equal(t, []string{"$64^99 → $59.99"}, describe(diff.CompareAcross(old, edited)))
	assert.Equal(t, []string{"$59.99 → $64^99"}, describe(diff.CompareAcross(edited, old)))
}

func TestCompare_ListsAreNeverNull(t *testing.T) {
	data, err := json.Marshal(diff.Compare(blocksOf(), blocksOf()))
	require.NoError(t, err)
	assert.JSONEq(t, `{"added":[],"removed":[],"changed":[],"fields":[]}`, string(data))
}

func TestCompare_ChangesTurnOneVersionIntoTheOther(t *testing.T) {
	texts := rapid.SliceOf(rapid.StringMatching(`#{0,2}[ab1]( [abc]){0,5}`))
	rapid.Check(t, func(t *rapid.T) {
		before, after := blocksOf(texts.Draw(t, "from")...), blocksOf(texts.Draw(t, "to")...)
		changes := diff.Compare(before, after)
		from, to := before.Blocks, after.Blocks
		for _, change := range changes.Changed {
			from, to = append(from, change.To), append(to, change.From)
		}
		assert.ElementsMatch(t, append(from, changes.Added...), append(to, changes.Removed...))
	})
}

func TestFingerprint_AgreesWithCompare(t *testing.T) {
	texts := rapid.SliceOfN(rapid.SampledFrom([]string{"#A", "#B", "##C", "a", "b", "$1", "$2"}), 0, 8)
	rapid.Check(t, func(t *rapid.T) {
		from := texts.Draw(t, "from")
		compare(t, blocksOf(from...), blocksOf(rapid.Permutation(from).Draw(t, "to")...))
	})
}

func TestChangesThatKeepEveryWord(t *testing.T) {
	const plans = "<table><tr><th>Feature<th>Free<th>Pro<tr><td>SSO"
	for name, pages := range map[string][2]string{
		"OtherColumn":  {plans + "<td>✓<td>", plans + "<td><td>✓"},
		"MergedCell":   {plans + "<td colspan=2>✓", plans + "<td>✓<td>"},
		"StepsSwapped": {"<ol><li>Turn off the power.<li>Open the case.</ol>", "<ol><li>Open the case.<li>Turn off the power.</ol>"},
		"OtherPicture": {`<p>Fares<img src=a.png alt="Fare: $5">`, `<p>Fares<img src=b.png alt="Fare: $9">`},
	} {
		from, _ := parse(t, pages[0])
		to, _ := parse(t, pages[1])
		changes := compare(t, from, to)
		assert.True(t, changes.InContent(), name)
	}
}
