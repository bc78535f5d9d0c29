package words

import "strings"

var questionWords = setOf(`what which who whom whose when where why how
	is are was were do does did can could should would has have`)

var stopWords = setOf(`a an the this that these those some any such each other
	i me my we us our you your he him his she her it its they them their there
	am be been being had having done doing will shall may might must
	and or but nor if then than so as also not no very much many
	of in on at to for from by with into onto about upon t`)

// IsStopWord reports whether a form is an English word that says nothing of a text's subject.
func IsStopWord(form string) bool { return stopWords[form] || questionWords[form] }

func setOf(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}
