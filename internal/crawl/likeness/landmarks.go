package likeness

import (
	"slices"

	"golang.org/x/net/html/atom"
)

// What scripts put into these is no main text.
var (
	furnitureTags  = []atom.Atom{atom.Nav, atom.Header, atom.Footer, atom.Aside, atom.Dialog, atom.Button, atom.Template}
	furnitureRoles = []string{"navigation", "banner", "contentinfo", "complementary", "dialog", "search", "menu", "tooltip"}
)

// landmarks follows which part of a page the tokens are in.
type landmarks struct {
	main, furniture extent
}

// extent is an element that has been met, and depth counts the open ones of its name from it inwards.
type extent struct {
	tag   atom.Atom
	depth int
}

func (l *landmarks) enter(tag atom.Atom, role string) {
	l.main.enter(tag, tag == atom.Main || role == "main")
	l.furniture.enter(tag, slices.Contains(furnitureTags, tag) || slices.Contains(furnitureRoles, role))
}

func (l *landmarks) leave(tag atom.Atom) {
	for _, e := range []*extent{&l.main, &l.furniture} {
		if e.depth > 0 && e.tag == tag {
			e.depth--
		}
	}
}

func (e *extent) enter(tag atom.Atom, begins bool) {
	// An input may have a role, but has no end.
	if e.depth == 0 && begins && tag != 0 && tag != atom.Input || e.depth > 0 && e.tag == tag {
		e.tag, e.depth = tag, e.depth+1
	}
}

func (l *landmarks) hasMain() bool { return l.main.tag != 0 }
