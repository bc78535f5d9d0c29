package markup

import "strings"

// Role is what a named style says of its text.
type Role int

// The roles.
const (
	Prose Role = iota
	Title
	Subtitle
	Quotation
	Code
)

// roles holds the built-in styles of Word, LibreOffice and pandoc.
var roles = map[string]Role{
	"title": Title, "subtitle": Subtitle,
	"quote": Quotation, "intense quote": Quotation, "block text": Quotation, "quotations": Quotation, "block quotation": Quotation,
	"code": Code, "code block": Code, "source code": Code, "source text": Code, "verbatim char": Code,
	"html preformatted": Code, "html code": Code, "preformatted text": Code,
}

// RoleOf returns the role of a style's name.
func RoleOf(name string) Role { return roles[strings.ToLower(name)] }

// Paragraph adds a paragraph as the block that suits its role.
func (f *Flow) Paragraph(role Role, inside string) {
	switch role {
	case Title:
		if f.title == "" {
			f.title = Plain(inside)
		}
		f.Heading(1, inside)
	case Quotation:
		f.Block("blockquote", Paragraph(inside))
	case Code:
		f.code(inside)
	default:
		f.Block("p", inside)
	}
}

// Title returns the text of the first paragraph with that role.
func (f *Flow) Title() string { return f.title }
