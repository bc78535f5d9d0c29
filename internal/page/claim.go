package page

// Stance says who stands behind a claim.
type Stance string

// The stances.
const (
	StanceAsserted  Stance = "AUTHOR_ASSERTED"
	StanceReported  Stance = "REPORTED"
	StanceUncertain Stance = "UNCERTAIN"
)

// Hedge grades a claim's cues of uncertainty.
type Hedge string

// The grades of hedging.
const (
	HedgeLow    Hedge = "LOW"
	HedgeMedium Hedge = "MEDIUM"
	HedgeHigh   Hedge = "HIGH"
)

// Claim is a verbatim sentence or table row that states something checkable.
type Claim struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	Span Span   `json:"span"`
	// Context is the name that a pronoun stands for, or else the headings; for a table's row, also its columns.
	Context string `json:"context,omitempty"`
	// Score is higher for a claim that is likelier to be checkable, and clear with its context.
	Score  float64 `json:"score,omitempty"`
	Stance Stance  `json:"stance,omitempty"`
	// Speaker is whom a reported claim is attributed to.
	Speaker  string     `json:"speaker,omitempty"`
	Hedge    Hedge      `json:"hedge,omitempty"`
	Evidence []Evidence `json:"evidence"`
}

// Evidence is a place where the page makes a claim.
type Evidence struct {
	Block string `json:"block"`
	Span  Span   `json:"span"`
	// TableCell is the row and column in the block's Table.Rows, from 0.
	TableCell *[2]int `json:"tableCell,omitempty"`
}

// RelationType is a kind of Relation.
type RelationType string

// The kinds of relation.
const (
	RelationSupports    RelationType = "SUPPORTS"
	RelationContradicts RelationType = "CONTRADICTS"
	RelationCites       RelationType = "CITES"
	RelationRefersTo    RelationType = "REFERS_TO"
)

// Relation joins two ids of one analysis: of claims, entities or blocks. A
// citation leads to a URL.
type Relation struct {
	Type RelationType `json:"type"`
	From string       `json:"from"`
	To   string       `json:"to"`
}
