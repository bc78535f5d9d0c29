package numfmt

import (
	"regexp"
	"strconv"
	"strings"
)

var (
	token     = regexp.MustCompile(`(?is)"[^"]*"|[\\_*].|\[[^\]]*\]|General|.`)
	condition = regexp.MustCompile(`^\[([<>=]+) *(-?[\d.]+)\]$`)
	colour    = regexp.MustCompile(`(?i)^\[(?:black|blue|cyan|green|magenta|red|white|yellow|color ?\d+)\]$`)
	elapsed   = regexp.MustCompile(`(?i)^\[(?:h+|m+|s+)\]$`)
	// fixedPoint matches the symbols of a section that is neither scaled, scientific nor a fraction.
	fixedPoint = regexp.MustCompile(`^(%?)(?:[#0?,]*[#0?])?(?:\.([#0?]*))?(%?)$`)
)

// section is the part of a format code between two semicolons.
type section struct {
	// code and tokens have no colour or condition.
	code   string
	tokens []string
	// comparison and bound are its condition, such as ">=" and 1000.
	comparison string
	bound      float64

	hasDigits, isDate, isDuration, isText bool
	// decimals is how many places of the value it shows, or -1 if that is not fixed.
	decimals int
	// cell is the one in the scratch workbook that has this format.
	cell string
}

func parseSections(code string) []*section {
	sections := []*section{{}}
	for _, token := range token.FindAllString(code, -1) {
		s := sections[len(sections)-1]
		if match := condition.FindStringSubmatch(token); match != nil {
			s.comparison = match[1]
			s.bound, _ = strconv.ParseFloat(match[2], 64) // Nonsense compares as zero.
		} else if token == ";" {
			sections = append(sections, &section{})
		} else if !colour.MatchString(token) {
			s.tokens = append(s.tokens, token)
		}
	}
	for _, s := range sections {
		s.classify()
	}
	return sections
}

func (s *section) classify() {
	var symbols string
	for _, token := range s.tokens {
		if len(token) == 1 && strings.ContainsAny(token, "0#?.,%Ee/@yYmMdDhHsS") {
			symbols += token
		}
		s.isDuration = s.isDuration || elapsed.MatchString(token)
	}
	s.code, s.decimals = strings.Join(s.tokens, ""), -1
	s.isText, s.isDate = strings.Contains(symbols, "@"), s.isDuration || strings.ContainsAny(symbols, "yYmMdDhHsS")
	// Question marks after a dash only pad it, as in the accountants' zero.
	s.hasDigits = strings.ContainsAny(symbols, "0#") || strings.Contains(symbols, "/?")
	if match := fixedPoint.FindStringSubmatch(symbols); match != nil && !s.isDate {
		s.decimals = len(match[2]) + 2*len(match[1]+match[3])
	}
}

func (s *section) holdsFor(number float64) bool {
	switch {
	case number < s.bound:
		return strings.Contains(s.comparison, "<")
	case number > s.bound:
		return strings.Contains(s.comparison, ">")
	}
	return strings.Contains(s.comparison, "=")
}

// around returns the words of a section without digits, with the value where it has a place for it.
func (s *section) around(value string) string {
	var shown strings.Builder
	for _, token := range s.tokens {
		switch {
		case token == "@" || strings.EqualFold(token, "General"):
			shown.WriteString(value)
			value = "" // Once is enough, and keeps the cell small.
		case token[0] == '"':
			shown.WriteString(strings.Trim(token, `"`))
		case token[0] == '\\':
			shown.WriteString(token[1:])
		case strings.HasPrefix(token, "[$"):
			currency, _, _ := strings.Cut(token[2:len(token)-1], "-")
			shown.WriteString(currency)
		case !strings.ContainsAny(token[:1], "_*[?"):
			shown.WriteString(token)
		}
	}
	return strings.TrimSpace(shown.String())
}
