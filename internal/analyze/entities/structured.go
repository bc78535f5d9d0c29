package entities

import (
	"cmp"
	"encoding/json"
	"html"
	"maps"
	"slices"
	"strings"
	"unicode"

	"semantic-browser/internal/page"
)

// maxNameBytes is past any name; a longer one is a description in the wrong field.
const maxNameBytes = 160

// statement is what structured data says of one entity.
type statement struct {
	name    string
	kind    page.EntityType
	aliases []string
}

// readStructured returns the entities that schema.org JSON-LD states, each once.
func readStructured(scripts []string) ([]statement, page.Diagnostics) {
	var diagnostics page.Diagnostics
	reader := structuredReader{seen: map[string]bool{}}
	for _, script := range scripts {
		var root any
		if err := json.Unmarshal([]byte(tidyScript(script)), &root); err != nil {
			diagnostics.Add(DiagnosticInvalidJSONLD, "a JSON-LD script is not valid JSON, so the entities in it were not read")
			continue
		}
		reader.walk(root)
	}
	return reader.statements, diagnostics
}

// tidyScript removes what publishers commonly leave in a script and JSON
// forbids: a comment or CDATA wrapper, a semicolon, line breaks in strings.
func tidyScript(script string) string {
	script = strings.NewReplacer("<![CDATA[", "", "]]>", "", "\n", " ", "\r", " ", "\t", " ").Replace(script)
	start, end := strings.IndexAny(script, "{["), strings.LastIndexAny(script, "}]")
	if start < 0 || end < start {
		return cmp.Or(strings.TrimSpace(script), "null")
	}
	return script[start : end+1]
}

type structuredReader struct {
	statements []statement
	seen       map[string]bool
}

func (r *structuredReader) walk(node any) {
	switch node := node.(type) {
	case []any:
		for _, item := range node {
			r.walk(item)
		}
	case map[string]any:
		r.read(node)
		for _, property := range slices.Sorted(maps.Keys(node)) {
			r.walk(node[property])
		}
	}
}

func (r *structuredReader) read(node map[string]any) {
	kind, names := kindOf(node), namesIn(node["name"])
	if kind == "" || len(names) == 0 || r.seen[names[0]] {
		return
	}
	r.seen[names[0]] = true
	aliases := slices.Concat(names[1:], namesIn(node["alternateName"]), namesIn(node["legalName"]))
	r.statements = append(r.statements, statement{name: names[0], kind: kind, aliases: aliases})
}

// namesIn returns the values of a property that can be names.
func namesIn(value any) []string {
	var names []string
	for _, text := range textsIn(value) {
		name := strings.Join(strings.Fields(html.UnescapeString(text)), " ")
		if len(name) <= maxNameBytes && strings.ContainsFunc(name, unicode.IsLetter) &&
			!strings.Contains(name, "://") && !placeholders[strings.ToLower(name)] {
			names = append(names, name)
		}
	}
	return names
}

// textsIn flattens the ways in which JSON-LD writes text.
func textsIn(value any) []string {
	switch value := value.(type) {
	case string:
		return []string{value}
	case map[string]any:
		return textsIn(value["@value"])
	case []any:
		var texts []string
		for _, item := range value {
			texts = append(texts, textsIn(item)...)
		}
		return texts
	}
	return nil
}

func kindOf(node map[string]any) page.EntityType {
	for _, class := range textsIn(node["@type"]) {
		class = strings.ToLower(class[strings.LastIndexAny(class, "/:#")+1:])
		for _, family := range schemaFamilies {
			if slices.ContainsFunc(family.endings, func(ending string) bool { return strings.HasSuffix(class, ending) }) {
				return family.kind
			}
		}
	}
	return ""
}

// schemaFamilies maps schema.org classes to types by how their names end, so
// "event" covers MusicEvent and SportsEvent.
var schemaFamilies = []struct {
	kind    page.EntityType
	endings []string
}{
	{page.EntityPerson, strings.Fields("person")},
	{page.EntityOrganization, strings.Fields(`organization organisation corporation business ngo airline brand team
		musicgroup performinggroup theatergroup university school store shop restaurant agency hotel hospital clinic
		dentist bakery brewery winery politicalparty consortium contractor legalservice financialservice professionalservice`)},
	{page.EntityLocation, strings.Fields(`place city country state administrativearea continent mountain bodyofwater
		touristattraction touristdestination airport museum park beach stadiumorarena venue historicalbuildings`)},
	{page.EntityProduct, strings.Fields("product productgroup productmodel application videogame vehicle car motorcycle")},
	{page.EntityEvent, strings.Fields("event eventseries festival hackathon")},
	{page.EntityOther, strings.Fields("book movie tvseries musicalbum musicrecording podcastseries painting legislation")},
}

// placeholders are what publishing systems put where a name is missing.
var placeholders = setOf("admin administrator anonymous author editor guest staff team user unknown null none n/a default")
