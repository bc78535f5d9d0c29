package entities

import (
	"slices"
	"strings"

	"semantic-browser/internal/analyze/schema"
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
func readStructured(scripts []string) (stated []statement, diagnostics page.Diagnostics) {
	graph, seen := schema.Read(scripts, nil), map[string]bool{}
	if graph.Malformed || graph.Truncated {
		diagnostics.Add(DiagnosticInvalidJSONLD, "a JSON-LD script is not valid JSON, or is too large, so entities in it may be missed")
	}
	for _, node := range graph.All {
		kind, names := kindOf(node), namesIn(node, "name")
		if kind != "" && len(names) > 0 && !seen[names[0]] {
			seen[names[0]] = true
			stated = append(stated, statement{names[0], kind, slices.Concat(names[1:], namesIn(node, "alternateName"), namesIn(node, "legalName"))})
		}
	}
	return stated, diagnostics
}

// namesIn returns the values of a property that can be names.
func namesIn(node *schema.Node, property string) (names []string) {
	for _, value := range node.Values(property) {
		if name := value.Text; len(name) <= maxNameBytes && hasLetter(name) && !strings.Contains(name, "://") && !placeholders[strings.ToLower(name)] {
			names = append(names, name)
		}
	}
	return names
}

func kindOf(node *schema.Node) page.EntityType {
	for _, class := range node.Types {
		for _, family := range schemaFamilies {
			if slices.ContainsFunc(family.endings, func(ending string) bool { return strings.HasSuffix(strings.ToLower(class), ending) }) {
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
