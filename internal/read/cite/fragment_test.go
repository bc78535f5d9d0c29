package cite_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"semantic-browser/internal/read/cite"
)

func TestTextFragment(t *testing.T) {
	clause := strings.Repeat("潮", 70)
	for name, test := range map[string]struct{ text, want string }{
		"Blank":         {" \n", ""},
		"ShortIsWhole":  {"High tide", ":~:text=High%20tide"},
		"SyntaxEscaped": {"a-b, c&d +1 #2 :~:", ":~:text=a%2Db%2C%20c%26d%20%2B1%20%232%20%3A%7E%3A"},
		"LinesAreRange": {"Port\tDepth\nOban\t12 m", ":~:text=Port,12%20m"},
		"LongIsRange": {
			"The harbour was dredged twice in the last century, " + strings.Repeat("and again ", 10) + "until the larger ferries could berth at low water.",
			":~:text=The%20harbour%20was%20dredged%20twice%20in%20the%20last,larger%20ferries%20could%20berth%20at%20low%20water.",
		},
		"ChineseIsCutAtPunctuation": {
			clause + "。" + clause,
			":~:text=" + url.QueryEscape(clause) + "," + url.QueryEscape(clause),
		},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, test.want, cite.TextFragment(test.text)) })
	}
}
