package surface

import "slices"

// noScope is the parent of a root.
const noScope = -1

// forest links a snapshot's scopes by their indexes.
type forest struct {
	// index finds the first scope with an id.
	index map[string]int
	// parent is noScope for a root, and for a scope whose parent is unknown.
	parent []int
}

func newForest(scopes []Scope) forest {
	f := forest{index: make(map[string]int, len(scopes)), parent: make([]int, len(scopes))}
	for i := range slices.Backward(scopes) {
		f.index[scopes[i].ID] = i
	}
	for i := range scopes {
		f.parent[i] = f.find(scopes[i].ParentID)
	}
	return f
}

func (f forest) find(id string) int {
	if i, ok := f.index[id]; ok {
		return i
	}
	return noScope
}

// cycles returns one scope from each cycle of parents.
func (f forest) cycles() []int {
	var found []int
	walkOf := make([]int, len(f.parent)) // The walk that first reached each scope, from 1.
	for start := range f.parent {
		at := start
		for at != noScope && walkOf[at] == 0 {
			walkOf[at] = start + 1
			at = f.parent[at]
		}
		if at != noScope && walkOf[at] == start+1 {
			found = append(found, at)
		}
	}
	return found
}

// preorder lists each scope before its children, and gives each one's depth.
// Scopes in or below a cycle are not listed.
func (f forest) preorder() (order, depth []int) {
	children := make([][]int, len(f.parent)+1) // Shifted by one, so that the roots come first.
	for i, parent := range f.parent {
		children[parent+1] = append(children[parent+1], i)
	}
	order, depth = make([]int, 0, len(f.parent)), make([]int, len(f.parent))
	var visit func(parent, level int)
	visit = func(parent, level int) {
		for _, child := range children[parent+1] {
			order, depth[child] = append(order, child), level
			visit(child, level+1)
		}
	}
	visit(noScope, 0)
	return order, depth
}

// findEntity looks for a ref in one scope, and then in all.
func findEntity(scopes []Scope, first int, ref string) (Entity, bool) {
	var found Entity
	look := func(scope *Scope) {
		for _, entity := range scope.Entities {
			switch {
			case entity.Ref != ref:
			case found.Ref == "":
				found = entity
			case found.Label == "":
				found.Label = entity.Label
			}
		}
	}
	if first != noScope {
		look(&scopes[first])
	}
	for i := 0; i < len(scopes) && found.Label == ""; i++ {
		look(&scopes[i])
	}
	return found, found.Ref != ""
}
