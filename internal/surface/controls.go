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
	// urgency orders controls for a small budget, lowest first, and turn those that are equal.
	urgency, turn int
}

// The urgencies.
const (
	inDialog = iota
	fieldOrButton
	linkOrRepeat
)

// placeControls gives each control to the scope that it lies in, or else to the nearest around that.
// The content and the site's furniture take turns, so that a page of links leaves room for its menu.
func (b *builder) placeControls(places map[string]outline.Place, controls []page.Control) {
	type queue struct {
		urgency     int
		inFurniture bool
	}
	turns := map[queue]int{}
	for i := range controls {
		control, at := &controls[i], places[controls[i].Ref]
		in := queue{urgency: fieldOrButton}
		if control.Role == "link" || control.Context != "" {
			in.urgency = linkOrRepeat
		}
		scope, isPlaced := b.scopeOfRow[at.Row]
		for part := at.Part; part != nil; part = part.Parent {
			if !isPlaced {
				scope, isPlaced = b.scopeOf[part]
			}
			if in.inFurniture = in.inFurniture || isFurniture(part); part.Kind == outline.Overlay {
				in.urgency = inDialog
			}
		}
		turns[in]++
		b.scopes[scope].controls = append(b.scopes[scope].controls, placedControl{control, in.urgency, turns[in]})
	}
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
	slices.SortStableFunc(controls, func(i, j int) int {
		a, b := d.control(&d.lines[i]), d.control(&d.lines[j])
		return cmp.Or(a.urgency-b.urgency, a.turn-b.turn)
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
		d.keepWithin(d.lines[(*from)[0]].scope)
		d.keep((*from)[0])
		*from = (*from)[1:]
	}
}

// keepWithin keeps a scope, after those around it. A derived Surface has no cycles.
func (d *digest) keepWithin(scope int) {
	if scope != noScope {
		d.keepWithin(d.forest.parent[scope])
		d.keep(d.head[scope])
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
