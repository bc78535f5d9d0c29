package ooxml

import (
	"cmp"
	"strings"

	"semantic-browser/internal/browse/document/archive"
)

var (
	texEscaper = strings.NewReplacer(`\`, `\backslash `, "{", `\{`, "}", `\}`, "%", `\%`, "#", `\#`, "$", `\$`, "_", `\_`)
	texNames   = map[string]string{
		"∑": `\sum`, "∏": `\prod`, "∫": `\int`, "∬": `\iint`, "∭": `\iiint`, "∮": `\oint`, "⋃": `\bigcup`, "⋂": `\bigcap`,
		"\u0302": `\hat`, "\u0303": `\tilde`, "\u0304": `\bar`, "\u0305": `\bar`, "\u0307": `\dot`, "\u0308": `\ddot`,
		"\u20d7": `\vec`,
	}
)

// TeX returns a formula of Office Math, or a part of one, in TeX.
func TeX(node *archive.Node) string {
	if node == nil {
		return ""
	}
	group := func(name string) string { return "{" + TeX(node.Child(name)) + "}" }
	script := func(sign, name string) string {
		if text := group(name); text != "{}" {
			return sign + text
		}
		return ""
	}
	property := func(name, otherwise string) string {
		if found := node.Child(node.Name+"Pr", name); found != nil {
			return found.Attr("val")
		}
		return otherwise
	}
	switch node.Name {
	case "t":
		return texEscaper.Replace(node.Text())
	case "del", "moveFrom":
		return ""
	case "f":
		if property("type", "") == "noBar" {
			return "{" + group("num") + `\atop` + group("den") + "}"
		}
		return `\frac` + group("num") + group("den")
	case "sSub", "sSup", "sSubSup":
		return group("e") + script("_", "sub") + script("^", "sup")
	case "sPre":
		return "{}" + script("_", "sub") + script("^", "sup") + group("e")
	case "limLow":
		return group("e") + script("_", "lim")
	case "limUpp":
		return group("e") + script("^", "lim")
	case "rad":
		if degree := TeX(node.Child("deg")); degree != "" {
			return `\sqrt[` + degree + "]" + group("e")
		}
		return `\sqrt` + group("e")
	case "nary":
		sign := property("chr", "∫")
		return cmp.Or(texNames[sign], sign) + script("_", "sub") + script("^", "sup") + group("e")
	case "acc":
		accent := property("chr", "\u0302")
		return cmp.Or(texNames[accent], `\overset{`+accent+"}") + group("e")
	case "bar":
		if property("pos", "bot") == "top" {
			return `\overline` + group("e")
		}
		return `\underline` + group("e")
	case "func":
		return TeX(node.Child("fName")) + " " + TeX(node.Child("e"))
	case "d":
		// One character is all that a separator may be, and each argument repeats it.
		separator := string([]rune(property("sepChr", "|") + " ")[:1])
		return texEscaper.Replace(property("begChr", "(")) + joinTeX(node, "e", separator) + texEscaper.Replace(property("endChr", ")"))
	case "eqArr":
		return `\begin{aligned}` + joinTeX(node, "e", ` \\ `) + `\end{aligned}`
	case "mr":
		return joinTeX(node, "e", " & ")
	case "oMathPara":
		return joinTeX(node, "oMath", ` \\ `)
	case "m":
		if node.Child("mr") != nil { // A slide wraps its formulas in an element of the same name.
			return `\begin{matrix}` + joinTeX(node, "mr", ` \\ `) + `\end{matrix}`
		}
	}
	var text strings.Builder
	for _, child := range node.Children() {
		text.WriteString(TeX(child))
	}
	return text.String()
}

func joinTeX(node *archive.Node, name, separator string) string {
	var parts []string
	for _, child := range node.All(name) {
		parts = append(parts, TeX(child))
	}
	return strings.Join(parts, separator)
}
