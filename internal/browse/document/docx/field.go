package docx

import (
	"cmp"
	"regexp"

	"semantic-browser/internal/browse/document/archive"
)

// maxInstruction is beyond any link. The citations of reference managers are longer, and say nothing that we need.
const maxInstruction = 8 << 10

var (
	linkTarget = regexp.MustCompile(`(?i)^\s*HYPERLINK\s+(?:"([^"]*)"|([^\s\\"]+))?`)
	linkAnchor = regexp.MustCompile(`\\l\s+"([^"]*)"`)
)

// field is an instruction, which is never run, followed by the result that Word last showed for it.
type field struct {
	instruction string
	// inResult is set after the instruction, and unseen within that of an outer field.
	inResult, unseen bool
	link             string
}

// fieldChar opens, parts or closes a field. It returns what the field shows if it belongs to a form.
func (s *story) fieldChar(node *archive.Node) string {
	last := len(s.fields) - 1
	switch kind := node.Attr("fldCharType"); {
	case kind == "begin":
		link, isShown := s.fieldState()
		s.fields = append(s.fields, field{link: link, unseen: !isShown})
		return formValue(node.Child("ffData"))
	case last < 0:
	case kind == "separate":
		f := &s.fields[last]
		f.inResult, f.link, f.instruction = true, cmp.Or(linkOf(f.instruction), f.link), ""
	case kind == "end":
		s.fields = s.fields[:last]
	}
	return ""
}

func (s *story) instruct(text string) {
	if last := len(s.fields) - 1; last >= 0 && len(s.fields[last].instruction) < maxInstruction {
		s.fields[last].instruction += text
	}
}

// fieldState returns the address that the open fields link to, and whether text is shown here.
func (s *story) fieldState() (link string, isShown bool) {
	if len(s.fields) == 0 {
		return "", true
	}
	f := s.fields[len(s.fields)-1]
	return f.link, f.inResult && !f.unseen
}

func formValue(form *archive.Node) string {
	if box := form.Child("checkBox"); box != nil {
		if toggle(cmp.Or(box.Child("checked"), box.Child("default")), false) {
			return "☒"
		}
		return "☐"
	}
	list := form.Child("ddList")
	entries, chosen := list.All("listEntry"), cmp.Or(list.Child("result"), list.Child("default")).Int("val", 0)
	if chosen < 0 || chosen >= len(entries) {
		return ""
	}
	return value(entries[chosen])
}

func linkOf(instruction string) string {
	target := linkTarget.FindStringSubmatch(instruction)
	if target == nil {
		return ""
	}
	if anchor := linkAnchor.FindStringSubmatch(instruction); anchor != nil {
		return withAnchor(target[1]+target[2], anchor[1])
	}
	return target[1] + target[2]
}

func withAnchor(address, anchor string) string {
	if anchor == "" {
		return address
	}
	return address + "#" + anchor
}
