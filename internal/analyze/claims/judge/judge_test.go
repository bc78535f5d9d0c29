package judge_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"semantic-browser/internal/analyze/claims/judge"
	"semantic-browser/internal/page"
)

func read(text string) judge.Verdict { return judge.Read(judge.Parse(text)) }

func TestRead(t *testing.T) {
	t.Run("FactsAreClaims", func(t *testing.T) {
		for _, text := range []string{
			"The canal was finished in 1869.",
			"Use of coal fell by a third between 2010 and 2020.",
			"Test scores rose in 14 of the 20 districts.",
			"Water freezes at 0 degrees Celsius.",
			"We cut the deficit by 40 percent last year.",
			"Note that the flag was removed in version 3.",
			`"It was wonderful there," Ana Ruiz said.`,
			`Ana Ruiz asked, "Is the dam safe?"`,
			`Ruiz said on 3 May: "Don't cross the bridge."`,
			"Exports up 16 percent since March.",
		} {
			assert.Positive(t, min(read(text).Statement, read(text).Checkable), text)
		}
	})

	t.Run("ReportsAreClaims", func(t *testing.T) {
		for _, text := range []string{
			"They thought the ferry was too slow.",
			"She knew the roof could be mended later.",
		} {
			verdict := read(text)
			assert.Positive(t, verdict.Checkable, text)
			assert.Equal(t, page.StanceReported, verdict.Stance, text)
		}
	})

	t.Run("OpinionsAreNot", func(t *testing.T) {
		for _, text := range []string{
			"This is the most wonderful book about gardens.",
			"I think we should all try harder.",
			"The soup is absolutely delicious.",
			"Everyone ought to visit this charming town.",
		} {
			assert.Negative(t, read(text).Checkable, text)
		}
	})

	t.Run("QuestionsInstructionsAndLabelsAreNot", func(t *testing.T) {
		for _, text := range []string{
			"Did the canal open in 1869?",
			"Preheat the oven to 200 degrees.",
			"Click here to download version 2.4.",
			"Deploy stateful application logic and workloads for AI agents.",
			"Within your business, restrict the number of people with access to 5.",
			"Tip: add 2 eggs before the flour.",
			"Please do not enter before 9 am.",
			"High-performance environments for nearly every popular framework.",
			"Simple JSON decoder.",
			"The following 3 options were added in 2020:",
			"In my opinion, the 1998 model was the fastest.",
			"© 2024 Acme, which was founded in 1999.",
			"",
		} {
			assert.Negative(t, min(read(text).Statement, read(text).Checkable), text)
		}
	})
}

func TestHedge(t *testing.T) {
	for text, want := range map[string]struct {
		hedge  page.Hedge
		stance page.Stance
	}{
		"The fire started in the kitchen.":                           {page.HedgeLow, page.StanceAsserted},
		"The fire started in May 1990.":                              {page.HedgeLow, page.StanceAsserted},
		"The fire may have started in the kitchen.":                  {page.HedgeMedium, page.StanceUncertain},
		"The fire probably started in the kitchen.":                  {page.HedgeMedium, page.StanceUncertain},
		"The fire may possibly have started in the kitchen.":         {page.HedgeHigh, page.StanceUncertain},
		"The fire might have started in the kitchen.":                {page.HedgeHigh, page.StanceUncertain},
		"If the door is open, the alarm will ring.":                  {page.HedgeMedium, page.StanceAsserted},
		"Police said that the fire may have started in the kitchen.": {page.HedgeMedium, page.StanceReported},
	} {
		verdict := read(text)
		assert.Equal(t, want.hedge, verdict.Hedge, text)
		assert.Equal(t, want.stance, verdict.Stance, text)
	}
}

func TestSpeaker(t *testing.T) {
	t.Run("IsNamed", func(t *testing.T) {
		for text, want := range map[string]string{
			"Ana Ruiz said the dam was safe.":                                         "Ana Ruiz",
			"Dr. Ana Ruiz said that the dam was safe.":                                "Dr. Ana Ruiz",
			`"The dam is safe," said Ana Ruiz, an engineer.`:                          "Ana Ruiz",
			"The dam is safe, the mayor of Talca said on Monday.":                     "the mayor of Talca",
			"According to the World Health Organization, cases fell by 12%.":          "the World Health Organization",
			"Cases fell by 12%, according to Reuters.":                                "Reuters",
			"Ana Ruiz, who chairs the board, told reporters that sales fell.":         "Ana Ruiz",
			"The court last week ruled that the tax was void.":                        "The court",
			"A study by Oxford University found that the drug halved the risk.":       "A study by Oxford University",
			"The World Health Organization (WHO) warned that noise harms sleep.":      "The World Health Organization",
			"Scientists believe that there's an ocean under the ice.":                 "Scientists",
			"The rock holds traces of brine, scientists reported Wednesday.":          "scientists",
			"Ana Ruiz, the head of Acme, said many firms still treat water as free.":  "Ana Ruiz",
			"Critics claim the toll is too high.":                                     "Critics",
			"Police believe the fire was deliberate.":                                 "Police",
			`Ana Ruiz remarked to the paper, "We will keep it."`:                      "Ana Ruiz",
			"Sales fell 4%, Acme Inc. said in a statement.":                           "Acme Inc.",
			"Ruiz et al. (2019) showed that sleep improves recall.":                   "Ruiz et al.",
			"Ana Ruiz, the mayor, said in an interview with the BBC that sales fell.": "Ana Ruiz",
			"Researchers claim that the drug halves the risk.":                        "Researchers",
		} {
			verdict := read(text)
			assert.Equal(t, page.StanceReported, verdict.Stance, text)
			assert.Equal(t, want, verdict.Speaker, text)
		}
	})

	t.Run("IsAbsentFromWhatWasNotSaid", func(t *testing.T) {
		assert.Empty(t, read("The minister did not say that taxes would rise.").Speaker)
	})

	t.Run("IsAbsentFromTheAuthorsOwnWord", func(t *testing.T) {
		for _, text := range []string{
			"We found that the drug halved the risk.",
			"Polling across the early voting states has created a murky picture.",
			"The rebate claim must be submitted within 120 days.",
			"The stones were sorted according to size.",
			"She wrote three novels.",
			"It is important to note that the ferry takes only cash.",
			"Note that this is not a bug in Python.",
			"However, note that the flag was removed in version 3.",
			"It should be noted that many airlines require a visa.",
			"That said, the second edition was printed in Ghent.",
			"The hub has four ports, status lights, mount points, and a fan.",
			"The gauge tells you how much gas is left.",
			"The menu emphasizes local fish while avoiding farmed salmon.",
			`Extra "smarts" always add failure points.`,
			"Whether you walk or cycle, the path takes under an hour.",
		} {
			assert.Equal(t, page.StanceAsserted, read(text).Stance, text)
		}
	})
}
