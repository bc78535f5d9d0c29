package surface

// bindSnapshot reads the very tree that passed the schema. A second decoder
// could read the text differently, as encoding/json does repeated keys and 7.0.
func bindSnapshot(n *node) *Snapshot {
	app, screen := n.get("app"), n.get("surface")
	return &Snapshot{
		SchemaVersion: n.string("schemaVersion"),
		App:           App{ID: app.string("id"), Version: app.string("version")},
		Surface: Screen{
			ID:          screen.string("id"),
			Route:       screen.string("route"),
			Revision:    screen.number("revision"),
			GeneratedAt: screen.string("generatedAt"),
			Locale:      screen.string("locale"),
			Truncated:   screen.flag("truncated"),
		},
		Attention:  bindEach(n.get("attention"), bindTarget),
		Scopes:     bindEach(n.get("scopes"), bindScope),
		Extensions: n.get("extensions").object(),
	}
}

func bindTarget(n *node) Target {
	return Target{ScopeID: n.string("scopeId"), EntityRef: n.string("entityRef"), Reason: n.string("reason")}
}

func bindScope(n *node) Scope {
	state, completeness := n.get("state"), n.get("completeness")
	return Scope{
		ID:       n.string("id"),
		ParentID: n.string("parentId"),
		Kind:     n.string("kind"),
		Label:    n.string("label"),
		State: State{
			Loading:   state.flag("loading"),
			Error:     state.flag("error"),
			ErrorCode: state.string("errorCode"),
			Empty:     state.flag("empty"),
		},
		Completeness: Completeness{
			Shown:     completeness.number("shown"),
			Total:     completeness.number("total"),
			Filtered:  completeness.flag("filtered"),
			Truncated: completeness.flag("truncated"),
		},
		Entities:     bindEach(n.get("entities"), bindEntity),
		Observations: bindEach(n.get("observations"), bindObservation),
		Extensions:   n.get("extensions").object(),
	}
}

func bindEntity(n *node) Entity {
	return Entity{Ref: n.string("ref"), Label: n.string("label"), Role: n.string("role")}
}

func bindObservation(n *node) Observation {
	return Observation{
		Key:         n.string("key"),
		PresentedAs: bindPresented(n.get("presentedAs")),
		Source:      n.string("source"),
		ObservedAt:  n.string("observedAt"),
		ResourceRef: n.string("resourceRef"),
	}
}

func bindPresented(n *node) Presented {
	value := n.get("value")
	presented := Presented{Value: value.value(), Unit: n.string("unit")}
	if value.kind == typeNull {
		presented.Value = Null{}
	}
	if n.has("text") {
		presented.Text = new(n.string("text"))
	}
	return presented
}
