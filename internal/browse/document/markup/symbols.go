package markup

import "strings"

// symbolFont holds the characters of Adobe's Symbol encoding from 0x20 to 0x7e, and from 0xa0 to 0xe5.
var symbolFont = []rune(" !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼" +
	"€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑")

// wingdings are those that carry meaning in forms and lists.
var wingdings = map[rune]rune{
	0x4a: '☺', 0x4c: '☹', 0x6c: '●', 0x6e: '■', 0x6f: '☐', 0x71: '☐', 0x72: '☐', 0x78: '☒', 0xa7: '▪', 0xa8: '☐', 0xd8: '➢',
	0xdf: '←', 0xe0: '→', 0xe1: '↑', 0xe2: '↓', 0xe7: '←', 0xe8: '→', 0xfb: '✗', 0xfc: '✓', 0xfd: '☒', 0xfe: '☑',
}

// privateUse is where Office keeps the characters of a symbol font, at 0xf000 plus their code.
const privateUse = 0xf000

// InFont returns text as it looks in a font. In Symbol, "5 mg" is "5 μγ".
func InFont(text, font string) string {
	if font != "Symbol" && font != "Wingdings" {
		return text
	}
	return strings.Map(func(char rune) rune {
		code := char
		if char&^0xff == privateUse {
			code -= privateUse
		}
		switch {
		case font == "Wingdings" && wingdings[code] != 0:
			return wingdings[code]
		case font == "Wingdings":
		case code >= 0x20 && code <= 0x7e:
			return symbolFont[code-0x20]
		case code >= 0xa0 && code <= 0xe5:
			return symbolFont[code-0xa0+0x7f-0x20]
		}
		return char
	}, text)
}
