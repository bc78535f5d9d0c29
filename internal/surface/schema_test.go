package surface_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/surface"
)

// TestEveryFaultHasAMessage changes each value of a snapshot in every way that the schema could mind.
func TestEveryFaultHasAMessage(t *testing.T) {
	replacements := []any{nil, true, false, 0, -1, 0.5, "", "0.2", "a b", "a.b", "ui", []any{}, map[string]any{}, map[string]any{"a.b": 1}}
	for _, limit := range []int{32, 35, 64, 128, 200, 500, 512} {
		replacements = append(replacements, strings.Repeat("a", limit), strings.Repeat("a", limit+1))
	}
	var root any
	require.NoError(t, json.Unmarshal(edit(t, `"scopes"`, `"extensions": {"desk.x": 1}, "scopes"`), &root))

	verdicts := map[bool]int{}
	check := func() {
		verdict, err := surface.Accept(marshal(t, root), "")
		require.NoError(t, err)
		verdicts[verdict.Reason != surface.ReasonSchema]++
		for _, issue := range verdict.Issues {
			require.Regexp(t, `^\S.*\S$`, issue.Message)
		}
	}
	var mutate func(value any, set func(any))
	mutate = func(value any, set func(any)) {
		variants := slices.Clone(replacements)
		switch value := value.(type) {
		case []any:
			variants = append(variants, slices.Repeat(value[:1], 17), slices.Repeat(value[:1], 65), slices.Repeat(value[:1], 201))
			for i, item := range value {
				mutate(item, func(v any) { value[i] = v })
			}
		case map[string]any:
			for _, key := range slices.Sorted(maps.Keys(value)) {
				mutate(value[key], func(v any) { value[key] = v })
				without, extended := maps.Clone(value), maps.Clone(value)
				delete(without, key)
				extended[key+"X"] = value[key]
				variants = append(variants, without, extended)
			}
		}
		for _, variant := range variants {
			set(variant)
			check()
		}
		set(value)
	}
	mutate(root, func(v any) { root = v })
	assert.Greater(t, verdicts[true], 200)
	assert.Greater(t, verdicts[false], 1000)
}
