package tokenizer

import (
	"slices"
	"strings"
	"unicode"
)

// addedToken is a token, such as [SEP], that is found in a text before it is cut into words.
type addedToken struct {
	ID         int32  `json:"id"`
	Content    string `json:"content"`
	StripLeft  bool   `json:"lstrip"`
	StripRight bool   `json:"rstrip"`
	Normalized bool   `json:"normalized"`
}

// addedTokens lists tokens by their first byte, longest first.
type addedTokens [256][]addedToken

func (a *addedTokens) add(token addedToken) {
	if token.Content == "" {
		return
	}
	list := &a[token.Content[0]]
	at, _ := slices.BinarySearchFunc(*list, token, func(x, y addedToken) int { return len(y.Content) - len(x.Content) })
	*list = slices.Insert(*list, at, token)
}

// appendIDs appends the added tokens in text, and leaves what lies between them to appendRest.
func (a *addedTokens) appendIDs(ids []int32, text string, appendRest func([]int32, string) []int32) []int32 {
	for text != "" {
		at, token := a.find(text)
		if token == nil {
			return appendRest(ids, text)
		}
		before := text[:at]
		text = text[at+len(token.Content):]
		if token.StripLeft {
			before = strings.TrimRightFunc(before, unicode.IsSpace)
		}
		if token.StripRight {
			text = strings.TrimLeftFunc(text, unicode.IsSpace)
		}
		if before != "" {
			ids = appendRest(ids, before)
		}
		ids = append(ids, token.ID)
	}
	return ids
}

func (a *addedTokens) find(text string) (int, *addedToken) {
	for at := range len(text) {
		candidates := a[text[at]]
		for i := range candidates {
			if strings.HasPrefix(text[at:], candidates[i].Content) {
				return at, &candidates[i]
			}
		}
	}
	return 0, nil
}
