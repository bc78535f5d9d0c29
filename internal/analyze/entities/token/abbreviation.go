package token

import (
	"cmp"
	"strings"
)

// shortWords are the abbreviations within names that the tagger has seen too
// seldom: it takes their stop for a sentence's. It knows "Inc.", "St." and "Mt.".
var shortWords = map[string]string{
	"Acad": "Academy", "Assn": "Association", "Assoc": "Association", "Bldg": "Building", "Bur": "Bureau", "Cmte": "Committee",
	"Coll": "College", "Ctr": "Center", "Dept": "Department", "Dist": "District", "Div": "Division", "Fdn": "Foundation",
	"Govt": "Government", "Hosp": "Hospital", "Inst": "Institute", "Intl": "International", "Mfg": "Manufacturing",
	"Natl": "National", "Sch": "School", "Soc": "Society", "Univ": "University",
}

// ShortStates leaves out those that are words or names too, such as "Mass." and "Del.".
var ShortStates = map[string]string{
	"Ariz": "Arizona", "Calif": "California", "Colo": "Colorado", "Fla": "Florida", "Mich": "Michigan",
	"Minn": "Minnesota", "Okla": "Oklahoma", "Tenn": "Tennessee", "Wis": "Wisconsin", "Wyo": "Wyoming",
}

// InFull returns the word that an abbreviation stands for, with or without its stop, and any other word as it is.
func InFull(word string) string {
	short := strings.TrimSuffix(word, ".")
	return cmp.Or(shortWords[short], ShortStates[short], word)
}
