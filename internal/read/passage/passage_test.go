package passage_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
	"semantic-browser/internal/read/passage"
)

func ranked(t *testing.T, html, question string) (texts []string) {
	doc, err := segment.Parse(t.Context(), html, "")
	require.NoError(t, err)
	ranking, err := passage.Rank(t.Context(), doc.Blocks, question, nil)
	require.NoError(t, err)
	for _, p := range ranking.Passages {
		texts = append(texts, page.Span{p.Start, p.End}.In([]rune(doc.Blocks[p.Block].Text)))
	}
	return texts
}

func TestRank(t *testing.T) {
	for name, test := range map[string]struct{ html, question, want string }{
		"Stems":           {"<p>The ferries sailed.<p>It is what it is.", "When is the ferry sailing?", "The ferries sailed."},
		"AccentsAndCase":  {"<p>Le CAFÉ ouvre.<p>Le port ferme.", "cafe", "Le CAFÉ ouvre."},
		"OtherLanguages":  {"<p>Паромы отходят утром.<p>Кафе закрыто.", "паромом", "Паромы отходят утром."},
		"Chinese":         {"<p>渡轮九点出发。<p>咖啡馆中午关门。", "渡轮几点走", "渡轮九点出发。"},
		"WholeNumbers":    {"<p>Order 1234567 is late.<p>Order 1234599 is here.", "1234599", "Order 1234599 is here."},
		"OnlySmallWords":  {"<p>The Who played.<p>Boats sailed.", "the who", "The Who played."},
		"UnderAHeading":   {"<h2>Fares</h2><p>Five pounds.<h2>Times</h2><p>At noon.", "fares", "Fares|Five pounds."},
		"AfterALeadIn":    {"<p>To install it, run:<pre>make\nmake run</pre><p>Enjoy.", "install", "To install it, run:|make\nmake run"},
		"AfterATerm":      {"<dl><dt>Neap<dd>A weak tide.<dt>Spring<dd>A strong one.</dl>", "neap", "Neap|A weak tide."},
		"BestOfParagraph": {"<p>It rains. Dogs go free.<p>It snows.", "dogs", "Dogs go free.|It rains."},
		"PlusPlus":        {"<p>Use C here.<p>Use C++17 here.<p>Use C# here.", "c++", "Use C++17 here."},
		"Sharp":           {"<p>Use C here.<p>Use C++ here.<p>Use C#.", "C#?", "Use C#."},
		"LetterAlone":     {"<p>Use C here.<p>Use C++ here.<p>Use C# here.", "C", "Use C here."},
		"AmongChinese":    {"<p>用C写。<p>用C++写。", "C++", "用C++写。"},
		"SignsOfCode":     {"<p>Then n#top.<p>Then sum++ runs.<p>It ends.", "n sum", "Then n#top.|Then sum++ runs."},
		"ArabicArticle":   {"<p>قرأت الكتاب.<p>بِالْكِتَابِ صور.<p>أغلق المقهى.", "كتاب", "بِالْكِتَابِ صور.|قرأت الكتاب."},
		"ArticleInQuery":  {"<p>هذا التزام.<p>أغلق المقهى.", "الالتزام", "هذا التزام."},
		"HebrewArticle":   {"<p>הספר כאן.<p>וְהַסֵּפֶר שם.<p>הקפה סגור.", "ספר", "וְהַסֵּפֶר שם.|הספר כאן."},
		"LikeAnArticle":   {"<p>ההר גבוה.<p>הקפה סגור.", "הר", "ההר גבוה."},
		"NoWords":         {"<p>It rains.", "?!", ""},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, test.want, strings.Join(ranked(t, test.html, test.question), "|"))
		})
	}
}

func TestRank_SplitsTextWithoutStops(t *testing.T) {
	filler := strings.Repeat("and so on ", 1000)
	texts := ranked(t, filler+"lighthouse "+filler, "lighthouse")
	assert.Contains(t, texts[0], "lighthouse")
	assert.Less(t, len(strings.Join(texts, "")), 2000)
}
