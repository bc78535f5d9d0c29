package sentence

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	// titles stand before a name. Their case counts: "Sen." is one, "sen." is not.
	titles = Set(`Mr Mrs Ms Mx Messrs Dr Drs Prof Rev Fr Hon Pres Gov Sen Sens Rep Reps Gen Col Lt Maj Capt Cpl Sgt Pvt
		Adm Cmdr Brig Supt Det Insp Amb Atty Mt Ft Mme Mlle MM Mgr Sra Srta Dra Dña Sig Dott Ing Dipl Mag Hr Smt Ph Natl Intl`)

	// connectives stand inside a sentence.
	connectives = Set(`e.g i.e eg ie cf vs v viz approx incl excl esp resp feat a.k.a
		z.b bzw ca vgl ggf evtl inkl zzgl sog bspw d.h u.a v.a z.t insb geb gem
		p.ej p.ex ej np tzw tj m.in ul św tys bijv o.a t.ex f.eks bl.a напр т.е т.к ул им проф см`)

	// labels stand before a number.
	labels = Set(`no nos nr vol vols p pp pg fig figs tab eq eqs sec sect ch chap art para ref refs ed op ver rev est ext tel
		c b d r fl rs abb abs bd s pág núm str стр рис jan feb mar apr jun jul aug sep sept oct nov dec okt dez`)

	// ambiguous ones end a sentence as often as not.
	ambiguous = Set(`inc ltd co corp bros jr sr st ave blvd rd dept univ assn etc al esq eds
		acad assoc bldg cmte ctr fdn govt hosp inst mfg
		jan feb aug sept oct nov dec calif fla usw mio mrd hrsg itd гг др тыс млн млрд руб`)

	// starters show that a sentence begins, as they are no part of a name.
	starters = Set(`A An The This That These Those There Here It Its He His She Her They Their We Our You Your I My
		In On At By For From To Of With Without As After Before During Since Until While When Where If Although Though Because
		But And Or So Yet However Also Then Now Today Later Meanwhile Instead Still Thus Therefore Despite According
		Some Many Most All Both Each Every Other Another Such One No Not What Why How Who Which See Use Note Mr Mrs Ms Dr
		Der Die Das Ein Eine Er Sie Es Wir Ich Im Am Auch Aber Und Doch Dies Diese Bei Mit Für Nach
		Le La Les Il Elle Ce El Los Las En Un Une Una Это Он Она В На Но`)

	// ordinalLeads and ordinalHeads surround an ordinal that is written with a stop: "am 3. Mai".
	ordinalLeads = Set(`am im vom zum zur beim bis ab der die das den dem des seit sein seine seinem seinen ihr ihre ihrem ihren und`)
	ordinalHeads = Set(`Januar Jänner Februar März April Mai Juni Juli August September Oktober November Dezember Jahrhundert Jahrhunderts`)
)

// Set returns the set of the words in a list that white space parts.
func Set(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// isAbbreviated reports whether the full stop after before belongs to its last word alone.
func isAbbreviated(before, next string) bool {
	rest, word := cutLastWord(before)
	lower := strings.ToLower(word)
	starts := starters[strings.TrimRight(beforeApostrophe(next), ",:")]
	switch {
	case word == "":
		return false
	case titles[word], connectives[lower]:
		return true
	case labels[lower] && unicode.IsDigit(first(next)):
		return true
	case isNumber(word):
		return rest == "" && len(word) != len("2024") || !starts && isOrdinal(rest, word, next)
	case ambiguous[lower], isInitials(word) && !strings.HasSuffix(rest, "°"):
		return !starts || rest == "" || strings.HasSuffix(rest, "z. ")
	}
	return false
}

func beforeApostrophe(word string) string {
	if at := strings.IndexAny(word, "'’"); at > 0 {
		return word[:at]
	}
	return word
}

// isNumber recognises 12, 2.1 and XIV.
func isNumber(word string) bool {
	return strings.Trim(word, "0123456789.") == "" || len(word) > 1 && strings.Trim(word, "IVX") == ""
}

func isOrdinal(rest, number, next string) bool {
	_, lead := cutLastWord(strings.TrimSuffix(rest, " "))
	return len(number) <= len("100") && (ordinalLeads[strings.ToLower(lead)] || ordinalHeads[strings.TrimRight(next, ".,")])
}

// isInitials recognises J, U.S and Ph.D.
func isInitials(word string) bool {
	for part := range strings.SplitSeq(word, ".") {
		letters, initial := utf8.RuneCountInString(part), first(part)
		if letters > 2 || letters == 2 && part == word || !unicode.IsUpper(initial) && !unicode.IsLower(initial) {
			return false
		}
	}
	return true
}
