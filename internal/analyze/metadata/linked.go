package metadata

import (
	"cmp"
	"encoding/json"
	"html"
	"strings"
)

// linkedData is what JSON-LD says about the page itself.
type linkedData struct {
	headline, author, published, language, site string
}

type object = map[string]any

// lenient mends what templates leave in JSON: raw line breaks, and wrappers for old browsers.
var lenient = strings.NewReplacer("\n", " ", "\r", " ", "\t", " ", "//<![CDATA[", "", "//]]>", "", "/*<![CDATA[*/", "", "/*]]>*/", "", "<!--", "", "-->", "")

// workKeys are those that a script must have to be worth decoding; product catalogues are long.
var workKeys = []string{`"headline"`, `"author"`, `"datePublished"`, `"uploadDate"`, `"inLanguage"`}

func readLinkedData(scripts []string) linkedData {
	var objects []object
	for _, script := range scripts {
		var value any
		if containsAny(script, workKeys) && json.NewDecoder(strings.NewReader(lenient.Replace(script))).Decode(&value) == nil {
			objects = appendTopLevel(objects, value)
		}
	}
	var data linkedData
	names := map[string]string{}
	for _, o := range objects {
		if id := text(o["@id"]); id != "" {
			names[id] = cmp.Or(names[id], text(o["name"]))
		}
		if hasType(o, "WebSite") {
			data.site = text(o["name"])
		}
	}
	// An article knows better than the web page around it.
	for _, kinds := range [][]string{{"Article", "Posting", "Report"}, {"Recipe", "Question", "HowTo", "Dataset"}, {"Page"}} {
		for _, o := range objects {
			if hasType(o, kinds...) {
				data.fillFrom(o, names)
			}
		}
	}
	return data
}

func (d *linkedData) fillFrom(work object, names map[string]string) {
	d.headline = cmp.Or(d.headline, text(work["headline"]))
	d.published = cmp.Or(d.published, text(work["datePublished"]), text(work["dateCreated"]))
	d.language = cmp.Or(d.language, text(work["inLanguage"]))
	d.site = cmp.Or(d.site, strings.Join(namesOf(work["publisher"], names), " "))
	d.author = cmp.Or(d.author, strings.Join(namesOf(work["author"], names), authorSeparator))
}

// appendTopLevel leaves out nested objects: their authors and dates are those of reviews and comments.
func appendTopLevel(objects []object, value any) []object {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			objects = appendTopLevel(objects, item)
		}
	case object:
		objects = appendTopLevel(append(objects, value), value["@graph"])
		if entity, isOne := value["mainEntity"].(object); isOne {
			objects = append(objects, entity)
		}
	}
	return objects
}

func hasType(o object, suffixes ...string) bool {
	for _, kind := range asList(o["@type"]) {
		for _, suffix := range suffixes {
			if name, _ := kind.(string); strings.HasSuffix(name, suffix) {
				return true
			}
		}
	}
	return false
}

// namesOf reads people that are given as names, as objects, or as references to objects.
func namesOf(value any, names map[string]string) []string {
	var found []string
	for _, item := range asList(value) {
		name := text(item)
		if person, isObject := item.(object); isObject {
			name = cmp.Or(text(person["name"]), squeeze(text(person["givenName"])+" "+text(person["familyName"])), names[text(person["@id"])])
		}
		if name != "" && len(name) <= maxAuthorLength && len(found) < maxAuthors {
			found = append(found, name)
		}
	}
	return found
}

func asList(value any) []any {
	if list, isList := value.([]any); isList {
		return list
	}
	return []any{value}
}

// text returns a value's string, which pages often escape as if it were HTML.
func text(value any) string {
	switch value := value.(type) {
	case string:
		return squeeze(html.UnescapeString(value))
	case object:
		return text(value["@value"])
	case []any:
		if len(value) > 0 {
			return text(value[0])
		}
	}
	return ""
}

func containsAny(text string, parts []string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}
