package page

// EntityType is what an entity is.
type EntityType string

// The entity types.
const (
	EntityPerson       EntityType = "PERSON"
	EntityOrganization EntityType = "ORG"
	EntityLocation     EntityType = "LOC"
	EntityProduct      EntityType = "PROD"
	EntityEvent        EntityType = "EVENT"
	EntityOther        EntityType = "OTHER"
)

// Entity is a named thing, with all its mentions on one page.
type Entity struct {
	// ID is the same on every page that names the entity.
	ID   string     `json:"id"`
	Name string     `json:"name"`
	Type EntityType `json:"type"`
	// Aliases are the other names that the page uses for it.
	Aliases  []string  `json:"aliases,omitempty"`
	Mentions []Mention `json:"mentions"`
}

// Mention is one place that names an entity.
type Mention struct {
	Block string `json:"block"`
	Span  Span   `json:"span"`
}
