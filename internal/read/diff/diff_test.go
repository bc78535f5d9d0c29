package diff_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"semantic-browser/internal/page"
	"semantic-browser/internal/read/diff"
)

func paragraphs(texts ...string) (blocks []page.Block) {
	for _, text := range texts {
		blocks = append(blocks, page.Block{Kind: page.KindParagraph, Text: text})
	}
	return blocks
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

func TestBlocks(t *testing.T) {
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
	} {
		t.Run(name, func(t *testing.T) {
			changes := diff.Blocks(paragraphs(strings.Split(test.from, "|")...), paragraphs(strings.Split(test.to, "|")...))
			assert.Equal(t, test.want, strings.Join(describe(changes), "|"))
		})
	}
}

func TestBlocks_ListsAreNeverNull(t *testing.T) {
	data, err := json.Marshal(diff.Blocks(nil, nil))
	require.NoError(t, err)
	assert.JSONEq(t, `{"added":[],"removed":[],"changed":[]}`, string(data))
}

func TestBlocks_ChangesTurnOneVersionIntoTheOther(t *testing.T) {
	texts := rapid.SliceOf(rapid.StringMatching(`[ab]( [abc]){0,5}`))
	rapid.Check(t, func(t *rapid.T) {
		from, to := paragraphs(texts.Draw(t, "from")...), paragraphs(texts.Draw(t, "to")...)
		changes := diff.Blocks(from, to)
		for _, change := range changes.Changed {
			from, to = append(from, change.To), append(to, change.From)
		}
		assert.ElementsMatch(t, append(from, changes.Added...), append(to, changes.Removed...))
	})
}
