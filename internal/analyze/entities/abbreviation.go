package entities

import (
	"context"
	"strings"

	"semantic-browser/internal/analyze/entities/tagger"
	"semantic-browser/internal/analyze/entities/token"
	"semantic-browser/internal/analyze/until"
	"semantic-browser/internal/text"
)

// shortWords are the abbreviations within names that the tagger has seen too
// seldom: it takes their stop for a sentence's. It knows "Inc.", "St." and "Mt.".
var shortWords = map[string]string{
	"Acad": "Academy", "Assn": "Association", "Assoc": "Association", "Bldg": "Building", "Bur": "Bureau", "Cmte": "Committee",
	"Coll": "College", "Ctr": "Center", "Dept": "Department", "Dist": "District", "Div": "Division", "Fdn": "Foundation",
	"Govt": "Government", "Hosp": "Hospital", "Inst": "Institute", "Intl": "International", "Mfg": "Manufacturing",
	"Natl": "National", "Sch": "School", "Soc": "Society", "Univ": "University",
}

// shortStates leaves out those that are words or names too, such as "Mass." and "Del.".
var shortStates = map[string]string{
	"Ariz": "Arizona", "Calif": "California", "Colo": "Colorado", "Fla": "Florida", "Mich": "Michigan",
	"Minn": "Minnesota", "Okla": "Oklahoma", "Tenn": "Tennessee", "Wis": "Wisconsin", "Wyo": "Wyoming",
}

// inFull returns the word that an abbreviation stands for, and any other word as it is.
func inFull(text string) string {
	if full, ok := shortWords[text]; ok {
		return full
	}
	if full, ok := shortStates[text]; ok {
		return full
	}
	return text
}

// isInnerStop reports whether a token is an abbreviation's stop, and the sentence goes on.
func (p *passage) isInnerStop(i int) bool {
	short, next := p.wordAt(i-1), p.wordAt(i+1)
	if p.wordAt(i) != "." || inFull(short) == short || next == "" {
		return false
	}
	if !startsUpper(next) || shortWords[next] != "" {
		return true
	}
	// A state ends a name, and so does "Police Dept. Officers came".
	isPlural := strings.HasSuffix(next, "s") && !strings.HasSuffix(next, "ss") && allOrdinary(p.words[i+1:i+2])
	return shortStates[short] == "" && !text.StopWords("en")[p.words[i+1].folded] && (!isPlural || !startsUpper(p.wordAt(i-2)))
}

// names returns what the tagger finds when it reads "Dept. of Energy" as "Department of Energy".
func (p *passage) names(ctx context.Context) []tagger.Name {
	if !p.abbreviates() {
		return tagger.Tag(ctx, p.block.Text, p.tokens)
	}
	var text strings.Builder
	var tokens []token.Token
	var places []int // of those tokens among the passage's words
	for i, w := range until.Done(ctx, p.words) {
		if p.isInnerStop(i) {
			continue
		}
		if !token.Glued(p.tokens, i) {
			text.WriteByte(' ')
		}
		start := text.Len()
		text.WriteString(inFull(w.text))
		tokens, places = append(tokens, token.Token{Start: start, End: text.Len()}), append(places, i)
	}
	places = append(places, len(p.words))
	names := tagger.Tag(ctx, text.String(), tokens)
	for i, name := range names {
		names[i].First, names[i].End = places[name.First], places[name.End]
	}
	return names
}

func (p *passage) abbreviates() bool {
	for i := 1; i < len(p.words); i++ {
		if short := p.words[i-1].text; p.words[i].text == "." && inFull(short) != short {
			return true
		}
	}
	return false
}
