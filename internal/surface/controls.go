package surface

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"semantic-browser/internal/page"
	"semantic-browser/internal/surface/outline"
)

// controlsPerLine gives controls about half of a digest, as their lines are half as long as the others.
const controlsPerLine = 2

// placedControl is a control of a live page, in its scope. The schema has no
// place for what can be done, so only the digest shows it.
type placedControl struct {
	*page.Control
	// urgency orders controls for a small budget, lowest first, and position those that are equal.
	urgency, position int
}

// placeControls gives each control to the scope that it lies in, or else to the nearest around that.
func (b *builder) placeControls(places map[string]outline.Place, controls []page.Control) {
	for position := range controls {
		control, at := &controls[position], places[controls[position].Ref]
		scope, isPlaced := b.scopeOfRow[at.Row]
		for part := at.Part; !isPlaced && part != nil; part = part.Parent {
			scope, isPlaced = b.scopeOf[part]
		}
		b.scopes[scope].controls = append(b.scopes[scope].controls, placedControl{control, urgencyOf(control, at.Part), position})
	}
}

// urgencyOf puts a dialog's controls first. Then come fields and buttons, and
// then links and what each row repeats, in the content before the site's furniture.
func urgencyOf(control *page.Control, in *outline.Part) int {
	urgency := 1
	for ; in != nil; in = in.Parent {
		if in.Kind == outline.Overlay {
			return 0
		}
		if isFurniture(in) {
			urgency = 2
		}
	}
	if control.Role == "link" || control.Context != "" {
		urgency += 2
	}
	return urgency
}

// rankControls lets controls take turns with the lines that rank after the first so many.
func (d *digest) rankControls(first int) {
	var controls []int
	for i, l := range d.lines {
		if l.kind == controlLine {
			controls = append(controls, i)
		}
	}
	if controls == nil {
		return
	}
	slices.SortFunc(controls, func(i, j int) int {
		a, b := d.control(&d.lines[i]), d.control(&d.lines[j])
		return cmp.Or(a.urgency-b.urgency, a.position-b.position)
	})
	others := slices.Clone(d.ranked[first:])
	for _, i := range others {
		d.lines[i].rank = unranked
	}
	d.ranked = d.ranked[:first]
	for turn := 0; len(controls)+len(others) > 0; turn++ {
		from := &controls
		if len(controls) == 0 || len(others) > 0 && turn%(controlsPerLine+1) == controlsPerLine {
			from = &others
		}
		d.keep(d.head[d.lines[(*from)[0]].scope])
		d.keep((*from)[0])
		*from = (*from)[1:]
	}
}

func (d *digest) control(l *line) placedControl { return d.snapshot.Scopes[l.scope].controls[l.item] }

// ControlLine writes a control as a digest does, on one line that none of its words can break.
func ControlLine(control page.Control) string {
	var w lineWriter
	w.control(&control)
	return w.String()
}

func (w *lineWriter) control(control *page.Control) {
	label := func(text string) string { return w.label(presentable(text, maxLabel)) }
	w.words(control.Ref, token(control.Role), label(control.Name))
	if control.Value != "" {
		w.words("=", label(control.Value))
	}
	for _, state := range control.States {
		w.part(state)
	}
	if control.Context != "" {
		w.part("near", label(control.Context))
	}
	if len(control.Options) > 0 {
		options := make([]string, len(control.Options))
		for i, option := range control.Options {
			options[i] = cmp.Or(label(option), `""`)
		}
		w.part("options", strings.Join(options, ", "))
	}
	if control.MoreOptions > 0 {
		w.words("and", strconv.Itoa(control.MoreOptions), "more")
	}
}
