package text

import (
	"iter"
	"maps"
	"strings"
)

var stopWords = map[string]map[string]bool{
	"en": setOf(`a an the this that these those some any all each both other such no not nor and or but if so than then because while
		as of to in on at by for from with about into over under between through during before after up down out off again
		i me my we us our you your he him his she her it its they them their who whom which what when where why how there here
		am is are was were be been being have has had do does did will would can could may might should must
		it's that's i'm i've don't doesn't didn't isn't can't you're you'll we're they're also just very more most only too`),
	"de": setOf(`der die das den dem des ein eine einer eines einem einen und oder aber denn dass wenn weil als wie so auch nur noch schon
		nicht kein keine in im an am auf aus bei mit nach von vom vor zu zum zur für um über unter durch bis ich du er sie es wir ihr man
		sich mir mich uns sein seine ihre dies diese dieser dieses ist sind war waren hat haben hatte wird werden wurde wurden kann können
		was wer wo da dann hier sehr mehr alle`),
	"fr": setOf(`le la les un une des du de au aux et ou mais que qui dont où ne pas plus à en dans sur sous par pour avec sans ce cet
		cette ces son sa ses leur leurs je il elle on nous vous ils elles se y est sont était été être a ont avait c'est d'un d'une comme`),
	"es": setOf(`el la los las un una lo de del al a en con sin por para sobre entre y e o pero que como cuando si no más muy se le les
		me su sus este esta estos estas es son era fue ser está están ha han hay también ya`),
	"it": setOf(`il lo la i gli le un uno una di del della dei delle a al alla da dal in nel nella con su sul per tra e ed o ma che come
		se non più si ci suo sua questo questa è sono era stato essere ha hanno anche`),
	"pt": setOf(`o a os as um uma de do da dos das em no na nos nas ao à por pelo pela para com sem e ou mas que como se não mais seu sua
		este esta ele ela é são era foi ser está tem há também`),
	"nl": setOf(`de het een van in op aan met voor naar bij uit door over om te en of maar dat die dit deze als niet ook er ik je hij ze we
		zich is zijn was waren heeft hebben wordt worden werd kan`),
	"pl": setOf(`i a o w we z ze na do od po za przez dla przy oraz lub ale że czy jak nie się to ten ta te tego tym co który która które
		jest są był była było być ma już tak jego jej ich`),
	"ru": setOf(`и а но или в во на с со к по из за от до для о об у при что как не это этот он она оно они мы я вы его её их который
		был была было были быть же бы также так все`),
}

// StopWords returns the function words of a language, in lower case. For a
// language without a list it returns those of English. Do not change the map.
func StopWords(language string) map[string]bool {
	if words, known := stopWords[BaseLanguage(language)]; known {
		return words
	}
	return stopWords["en"]
}

// StopWordLanguages yields the languages that have a list of their own.
func StopWordLanguages() iter.Seq[string] { return maps.Keys(stopWords) }

// IsStopWord reports whether a Form is an English word that says nothing of a text's subject.
func IsStopWord(form string) bool { return stopWords["en"][form] || queryFillers[form] }

// queryFillers are "how many", and what Tokens leaves of "can't".
var queryFillers = setOf(`many much t`)

func setOf(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// CountsAsEnglish is true of an English tag, and of one that names no language.
func CountsAsEnglish(tag string) bool {
	base := BaseLanguage(tag)
	return base == "en" || base == "und" || base == ""
}

// BaseLanguage returns "en" for "en-GB" or "EN_us".
func BaseLanguage(tag string) string {
	if end := strings.IndexAny(tag, "-_"); end >= 0 {
		tag = tag[:end]
	}
	return strings.ToLower(strings.TrimSpace(tag))
}
