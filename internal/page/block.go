package page

import "sort"

// Kind is what a block is.
type Kind string

// The kinds of block.
const (
	KindHeading   Kind = "heading"
	KindParagraph Kind = "paragraph"
	KindCode      Kind = "code"
	KindCaption   Kind = "caption"
	KindTable     Kind = "table"
)

// Region separates a page's own content from what surrounds it.
type Region string

// The regions.
const (
	RegionMain        Region = "main"
	RegionBoilerplate Region = "boilerplate"
)

// Role refines a block's kind.
type Role string

// The roles.
const (
	RoleListItem   Role = "listItem"
	RoleQuote      Role = "quote"
	RoleTerm       Role = "term"
	RoleDefinition Role = "definition"
	RoleFigure     Role = "figure"
	RoleFormula    Role = "formula"
	RoleFootnote   Role = "footnote"
	// RoleTitle is the heading that titles the page. Over an article it may be
	// boilerplate, since it only repeats the envelope's title.
	RoleTitle Role = "title"
)

// Block is a run of text that a reader takes as one unit. Blocks are in page
// order and never overlap, and Span slices the rendered text to exactly Text.
// The spans of its links, marks and cells index the rendered text too.
type Block struct {
	// ID survives edits elsewhere on the page.
	ID    string `json:"id"`
	Kind  Kind   `json:"kind"`
	Level int    `json:"level,omitempty"`
	Text  string `json:"text"`
	Span  Span   `json:"span"`
	Table *Table `json:"table,omitempty"`

	Region    Region `json:"region,omitempty"`
	Role      Role   `json:"role,omitempty"`
	Collapsed bool   `json:"collapsed,omitempty"`
	// Anchor is the fragment, without "#", that leads to the block or else to its section.
	Anchor string `json:"anchor,omitempty"`
	// Path is the trail of headings above the block, outermost first.
	Path  []string `json:"path,omitempty"`
	Links []Link   `json:"links,omitempty"`
	Marks []Mark   `json:"marks,omitempty"`
	// Language is a code block's programming language.
	Language string `json:"language,omitempty"`
	// Nesting lists the containers around the block, outermost first.
	Nesting []Container `json:"nesting,omitempty"`
	// Page is the PDF page on which the block starts, from 1.
	Page int `json:"page,omitempty"`
	// OCR says that the text on that page was recognised in a picture.
	OCR bool `json:"ocr,omitempty"`
	// PageBreaks says where the block goes on to another page.
	PageBreaks []Break `json:"pageBreaks,omitempty"`
	// Images are the pictures in the block, and those beside it that have no nearer one.
	Images []Image `json:"images,omitempty"`

	// Omitted lists, in order, what a caller's selectors leave out of the block.
	// Text has spaces there. Such a block is for one reading, and is never stored.
	Omitted []Span `json:"-"`
}

// Image is a picture. It is no part of the text.
type Image struct {
	// URL is an absolute http or https address.
	URL string `json:"url"`
	Alt string `json:"alt,omitempty"`
	// Offset is its place in the text: the block's start for one before the block, and its end for one after.
	Offset int `json:"offset"`
	// Region is the picture's own: a logo in a main block is boilerplate.
	Region Region `json:"region,omitempty"`
}

// Break is the place at which a block's text goes on to another page of a PDF.
type Break struct {
	// Offset is that of the first code point on the page.
	Offset int  `json:"offset"`
	Page   int  `json:"page"`
	OCR    bool `json:"ocr,omitempty"`
}

// PageAt returns the start of the block's text on the page that holds an offset.
func (b *Block) PageAt(offset int) Break {
	passed := sort.Search(len(b.PageBreaks), func(i int) bool { return b.PageBreaks[i].Offset > offset })
	if passed == 0 {
		return Break{Offset: b.Span.Start(), Page: b.Page, OCR: b.OCR}
	}
	return b.PageBreaks[passed-1]
}

// IsMain reports whether the block is the page's own content. One with no
// region, as other programs post them, is.
func (b *Block) IsMain() bool { return b.Region != RegionBoilerplate }

// IsShown reports whether readers get the block: the main content, and the headline over it.
func (b *Block) IsShown() bool { return b.IsMain() || b.Role == RoleTitle }

// Link is a hyperlink within a block. URL is absolute.
type Link struct {
	URL  string `json:"url"`
	Span Span   `json:"span"`
}

// MarkKind is a kind of inline formatting.
type MarkKind string

// The kinds of mark.
const (
	MarkCode        MarkKind = "code"
	MarkStrong      MarkKind = "strong"
	MarkEmphasis    MarkKind = "emphasis"
	MarkDeleted     MarkKind = "deleted"
	MarkSuperscript MarkKind = "superscript"
	MarkSubscript   MarkKind = "subscript"
	MarkFootnote    MarkKind = "footnote"
	MarkFormula     MarkKind = "formula"
	// MarkCheckbox covers the "[x]" or "[ ]" that stands for a checklist's box.
	MarkCheckbox MarkKind = "checkbox"
	// MarkInserted covers characters that we added and the browser does not
	// show, such as the caret in "10^3".
	MarkInserted MarkKind = "inserted"
)

// Mark is inline formatting within a block.
type Mark struct {
	Kind MarkKind `json:"kind"`
	Span Span     `json:"span"`
}

// ContainerKind is a kind of Container.
type ContainerKind string

// The kinds of container.
const (
	ContainerBullet     ContainerKind = "bullet"
	ContainerNumber     ContainerKind = "number"
	ContainerQuote      ContainerKind = "quote"
	ContainerDefinition ContainerKind = "definition"
)

// Container is a list item, quotation or definition around a block.
type Container struct {
	Kind ContainerKind `json:"kind"`
	// Number is a numbered item's ordinal.
	Number int `json:"number,omitempty"`
	// Label is the letter or Roman numeral that the page shows in place of Number.
	Label string `json:"label,omitempty"`
	// Continued is set when an earlier block lies in the same container.
	Continued bool `json:"continued,omitempty"`
}

// Table is a rectangular grid, in which a merged cell repeats in each of its slots.
type Table struct {
	Caption string `json:"caption,omitempty"`
	// Columns names each column. Several header rows are joined into one name.
	Columns []string `json:"columns,omitempty"`
	// ColumnSpans locates, for each column, its lowest header cell that has text.
	ColumnSpans []Span `json:"columnSpans,omitempty"`
	// HeaderRows holds the header as it stood, when it had more than one row.
	HeaderRows [][]string `json:"headerRows,omitempty"`
	// Rows is the body, without the header.
	Rows [][]string `json:"rows"`
	// CellSpans has the shape of Rows, and each span slices to its cell's text.
	CellSpans [][]Span `json:"cellSpans,omitempty"`
}

// RowSpan covers the given cells of a row, but for those that are merged from above and have their text there.
func (t *Table) RowSpan(row int, columns []int) (span Span) {
	for _, column := range columns {
		switch cell := t.CellSpans[row][column]; {
		case row > 0 && column < len(t.CellSpans[row-1]) && t.CellSpans[row-1][column] == cell:
		case span.Len() == 0:
			span = cell
		default:
			span = Span{min(span.Start(), cell.Start()), max(span.End(), cell.End())}
		}
	}
	return span
}
