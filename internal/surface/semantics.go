package surface

// checkSemantics finds the faults that a schema cannot express.
func checkSemantics(s *Snapshot, r *report) {
	f := newForest(s.Scopes)
	checkTimes(s, r)
	checkHierarchy(s.Scopes, f, r)
	checkAttention(s, f, r)
	checkCompleteness(s.Scopes, r)
	checkTexts(s, r)
}

func checkTimes(s *Snapshot, r *report) {
	const unreal = "%s names no real instant: check the month, day, time and offset, or write it with toISOString"
	generated, dated := parseInstant(s.Surface.GeneratedAt)
	if !dated {
		r.fail(CodeInvalidTimestamp, "/surface/generatedAt", unreal, "generatedAt")
	}
	for i := range s.Scopes {
		for j, o := range s.Scopes[i].Observations {
			if o.ObservedAt == "" {
				continue
			}
			path := func() string { return pointer[any]("scopes", i, "observations", j, "observedAt") }
			switch observed, ok := parseInstant(o.ObservedAt); {
			case !ok:
				r.fail(CodeInvalidTimestamp, path(), unreal, "observedAt")
			case dated && observed.After(generated):
				r.warn(CodeObservedAfterGenerated, path(), "observedAt is later than surface.generatedAt: check that both come from the same clock")
			}
		}
	}
}

func checkHierarchy(scopes []Scope, f forest, r *report) {
	for i := range scopes {
		scope := &scopes[i]
		if first := f.index[scope.ID]; first != i {
			r.fail(CodeDuplicateScopeID, pointer[any]("scopes", i, "id"), "scopes[%d] has the id %q too: give each instance of a component its own", first, scope.ID)
		}
		if scope.ParentID != "" && f.parent[i] == noScope {
			r.fail(CodeMissingParent, pointer[any]("scopes", i, "parentId"), "no scope has the id %q: add that scope, or leave parentId out", scope.ParentID)
		}
	}
	for _, i := range f.cycles() {
		r.fail(CodeParentCycle, pointer[any]("scopes", i, "parentId"), "the parents of %q lead back to it: leave parentId out of the outermost scope", scopes[i].ID)
	}
}

func checkAttention(s *Snapshot, f forest, r *report) {
	for i, target := range s.Attention {
		scope := f.find(target.ScopeID)
		if scope == noScope {
			r.fail(CodeMissingAttentionScope, pointer[any]("attention", i, "scopeId"), "no scope has the id %q: add that scope, or point attention at one that is on screen", target.ScopeID)
		}
		if target.EntityRef == "" {
			continue
		}
		if _, listed := findEntity(s.Scopes, scope, target.EntityRef); !listed {
			r.warn(CodeUnlistedEntity, pointer[any]("attention", i, "entityRef"), "no scope lists this entity, so it has no label: add it to the entities of %q", target.ScopeID)
		}
	}
}

func checkCompleteness(scopes []Scope, r *report) {
	for i := range scopes {
		if c := scopes[i].Completeness; c.Total != "" && compareNumbers(c.Shown, c.Total) > 0 {
			r.warn(CodeShownAboveTotal, pointer[any]("scopes", i, "completeness", "shown"), "shown is %s but total is only %s: correct one, or leave total out if it is unknown", c.Shown, c.Total)
		}
	}
}
