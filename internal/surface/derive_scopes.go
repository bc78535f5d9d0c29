package surface

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"

	"semantic-browser/internal/surface/outline"
)

// The schema's limits.
const (
	maxScopes       = 200
	maxObservations = 64
	maxAttention    = 16
	maxIdentifier   = 128
	maxRoute        = 512
	maxLocale       = 35
)

const (
	// maxPartScopes leaves more than half of the scopes to rows.
	maxPartScopes = 80
	// derivedBytes leaves room for a caller to send the Surface back indented.
	derivedBytes = MaxBytes / 3
)

// builder turns an outline into scopes, spending the limits on what matters most first.
type builder struct {
	scopes []Scope
	// scopeOf is the index of each part that has a scope.
	scopeOf    map[*outline.Part]int
	scopeOfRow map[*outline.Row]int
	taken      map[string]int
	overlays   []Target
	selection  []Target
	bytes      int
	truncated  bool
}

func newBuilder(found outline.Outline) *builder {
	b := &builder{scopeOf: map[*outline.Part]int{}, scopeOfRow: map[*outline.Row]int{}, taken: map[string]int{}}
	tiers := byImportance(found.Parts)
	for _, part := range slices.Concat(tiers[:]...) {
		b.addPart(part)
	}
	for i, tier := range tiers {
		tier = slices.DeleteFunc(tier, func(part *outline.Part) bool { _, kept := b.scopeOf[part]; return !kept })
		for _, part := range tier {
			scope := &b.scopes[b.scopeOf[part]]
			scope.Observations = b.observations(part.Facts)
		}
		// What is chosen in a site's furniture, such as its language, is not what the user attends to.
		if selection := b.addRows(tier); i != tierFurniture {
			b.selection = append(b.selection, selection...)
		}
	}
	return b
}

// The tiers of importance. No part is in an earlier one than its parent, but for an overlay.
const (
	tierFront = iota
	tierContent
	tierFurniture
	tierCount
)

// byImportance sorts parts into the page and its dialogs, its content, and what every page of a site repeats.
func byImportance(parts []*outline.Part) (sorted [tierCount][]*outline.Part) {
	tierOf := map[*outline.Part]int{}
	for _, part := range parts {
		tier := tierOf[part.Parent]
		switch {
		case part.Kind == outline.Page || part.Kind == outline.Overlay:
			tier = tierFront
		case isFurniture(part):
			tier = tierFurniture
		case part.Parent.Kind == outline.Page:
			tier = tierContent
		}
		tierOf[part] = tier
		sorted[tier] = append(sorted[tier], part)
	}
	for _, tier := range sorted {
		// Lists come last, so that a page of them leaves room for its landmarks and forms.
		slices.SortStableFunc(tier, func(a, b *outline.Part) int { return cmp.Compare(listsAround(a), listsAround(b)) })
	}
	return sorted
}

func isFurniture(part *outline.Part) bool {
	return slices.Contains([]string{"banner", "complementary", "contentinfo", "navigation"}, part.Role)
}

// listsAround counts the lists that a part is or lies in.
func listsAround(part *outline.Part) (count int) {
	for ; part != nil; part = part.Parent {
		if part.Kind == outline.List {
			count++
		}
	}
	return count
}

func (b *builder) addPart(part *outline.Part) {
	parent, placed := b.scopeOf[part.Parent]
	if isOrphan := part.Parent != nil && !placed; isOrphan || len(b.scopes) == maxPartScopes {
		b.truncated = true
		return
	}
	scope := Scope{ID: b.newID(part.Role), Kind: string(part.Kind), Label: presentable(part.Label, maxLabel)}
	if placed {
		scope.ParentID = b.scopes[parent].ID
	}
	scope.State = State{Loading: part.Busy, Empty: part.Kind == outline.List && part.Total == 0 && !part.Busy}
	if !b.afford(scope) {
		return
	}
	b.scopeOf[part] = len(b.scopes)
	b.scopes = append(b.scopes, scope)
	if part.Kind == outline.Overlay {
		b.overlays = append(b.overlays, Target{ScopeID: scope.ID, Reason: "overlay"})
	}
}

// newID numbers the parts with one role: form, form-2, form-3.
func (b *builder) newID(role string) string {
	if b.taken[role]++; b.taken[role] > 1 {
		return role + "-" + strconv.Itoa(b.taken[role])
	}
	return role
}

// addRows takes the selected rows, then the first row of every list, then the second, and so on.
func (b *builder) addRows(parts []*outline.Part) (selection []Target) {
	type offer struct {
		part *outline.Part
		row  *outline.Row
		turn int
	}
	var offers []offer
	for _, part := range parts {
		for _, row := range part.Rows {
			if row.Selected {
				offers = append(offers, offer{part, row, 0})
			} else {
				offers = append(offers, offer{part, row, row.Position})
			}
		}
	}
	slices.SortStableFunc(offers, func(a, b offer) int { return cmp.Compare(a.turn, b.turn) })
	rows := map[*outline.Part]map[int]Scope{}
	room := maxScopes - len(b.scopes)
	for _, o := range offers[:min(room, len(offers))] {
		if scope, ok := b.rowScope(b.scopes[b.scopeOf[o.part]].ID, o.row); ok {
			if rows[o.part] == nil {
				rows[o.part] = map[int]Scope{}
			}
			rows[o.part][o.row.Position] = scope
		}
	}
	for _, part := range parts {
		if part.Kind == outline.List {
			selection = append(selection, b.placeRows(part, rows[part])...)
		}
	}
	return selection
}

func (b *builder) rowScope(listID string, row *outline.Row) (Scope, bool) {
	scope := Scope{
		ID: listID + ":" + strconv.Itoa(row.Position), ParentID: listID,
		Kind: string(outline.Region), Label: presentable(row.Label, maxLabel),
	}
	if !b.afford(scope) {
		return Scope{}, false
	}
	scope.Observations = b.observations(row.Facts)
	return scope, true
}

// placeRows adds a list's chosen rows in their own order, and says how much of the list they are.
func (b *builder) placeRows(list *outline.Part, chosen map[int]Scope) (selection []Target) {
	for _, row := range list.Rows {
		scope, ok := chosen[row.Position]
		if !ok {
			b.truncated = true
			continue
		}
		b.scopeOfRow[row] = len(b.scopes)
		b.scopes = append(b.scopes, scope)
		if row.Selected {
			selection = append(selection, Target{ScopeID: scope.ID, Reason: "selection"})
		}
	}
	completeness := Completeness{Shown: json.Number(strconv.Itoa(len(chosen))), Truncated: len(chosen) != list.Total}
	if list.Total != outline.Unknown {
		completeness.Total = json.Number(strconv.Itoa(list.Total))
	}
	b.scopes[b.scopeOf[list]].Completeness = completeness
	return selection
}

// afford charges a value's JSON to the size of the Surface, unless it does not fit.
func (b *builder) afford(value any) bool {
	encoded, err := json.Marshal(value)
	if err != nil || b.bytes+len(encoded) > derivedBytes {
		b.truncated = true
		return false
	}
	b.bytes += len(encoded)
	return true
}

// attention puts the last dialog, which lies on top, before the selection and the page.
func (b *builder) attention() []Target {
	slices.Reverse(b.overlays)
	targets := slices.Concat(b.overlays, b.selection)
	top := b.scopes[0]
	return append(targets[:min(len(targets), maxAttention-1)], Target{ScopeID: top.ID, EntityRef: top.Entities[0].Ref, Reason: "route"})
}
