package projection

import (
	"cmp"
	"slices"

	"semantic-browser/internal/crawl/runevent"
)

// Projector folds the events of one stream into a View. It is not safe for concurrent use.
type Projector struct {
	sequence            int64
	timeline            shelf[Entry]
	graph               shelf[Node]
	actions             shelf[Action]
	artifacts, evidence shelf[Ref]
	workers             []Worker
}

// New returns a Projector that has seen no event.
func New() *Projector {
	return &Projector{timeline: shelf[Entry]{log: true, rooted: true}, graph: shelf[Node]{rooted: true}}
}

// Sequence is that of the last event applied, after which a reader should resume.
func (p *Projector) Sequence() int64 { return p.sequence }

// Apply takes events in the order of their stream, and ignores those it has passed.
func (p *Projector) Apply(events ...runevent.Event) {
	for _, e := range events {
		if e.Sequence <= p.sequence || p.timeline.knows(e.ID) {
			continue
		}
		p.sequence = e.Sequence
		refs := append([]string{}, slices.Concat(e.RefIDs, e.ArtifactRefs, e.EvidenceRefs)...)
		p.addEntry(e, refs)
		p.updateNode(e, refs)
		p.updateAction(e)
		p.updateWorkers(e)
		addRefs(&p.artifacts, e, runevent.OwnerArtifact, e.ArtifactID, e.ArtifactRefs)
		addRefs(&p.evidence, e, runevent.OwnerEvidence, e.EvidenceID, e.EvidenceRefs)
	}
}

// View returns the state so far. Later events do not change it.
func (p *Projector) View() View {
	v := View{Sequence: p.sequence, Workers: append([]Worker{}, p.workers...)}
	v.Timeline, v.Omitted.Timeline = p.timeline.list()
	v.Graph, v.Omitted.Graph = p.graph.list()
	v.Actions, v.Omitted.Actions = p.actions.list()
	v.Artifacts, v.Omitted.Artifacts = p.artifacts.list()
	v.Evidence, v.Omitted.Evidence = p.evidence.list()
	return v
}

func (p *Projector) addEntry(e runevent.Event, refs []string) {
	entry, _ := p.timeline.put(e.ID, e.Status)
	*entry = Entry{
		ID: e.ID, Kind: entryKind(e), Status: e.Status, Title: e.Title, Detail: e.Detail, Phase: e.Phase, Owner: e.Owner,
		Refs: refs, SourceEventID: e.ID, Sequence: e.Sequence, CreatedAt: e.CreatedAt, CompletedAt: e.CompletedAt,
	}
}

func entryKind(e runevent.Event) string {
	switch family := cmp.Or(e.Class.Family(), string(e.Kind)); {
	case family == "tool", family == "action", family == "artifact", family == "evidence":
		return family
	case e.Class == runevent.ClassRuntimeError:
		return "diagnostic"
	case family == "model", e.Kind == runevent.KindNote:
		return "message"
	default:
		return "status"
	}
}

// updateNode keeps a node's first title and time, and takes its latest status.
func (p *Projector) updateNode(e runevent.Event, refs []string) {
	id, nodeType := nodeOf(e)
	if id == "" {
		return
	}
	node, isNew := p.graph.put(id, e.Status)
	if isNew {
		*node = Node{ID: id, Type: nodeType, Title: e.Title, CreatedAt: e.CreatedAt, Refs: []string{}}
	}
	if parent := parentOf(e, nodeType); node.ParentID == "" && parent != id {
		node.ParentID = parent
	}
	node.Status, node.Detail, node.CompletedAt = e.Status, e.Detail, e.CompletedAt
	node.Refs = gather(node.Refs, refs...)
	node.SourceEventIDs = gather(node.SourceEventIDs, e.ID)
	if e.Class == runevent.ClassRunStatus && e.Status == runevent.StatusCanceled {
		p.cancelChildren(id, e)
	}
}

// cancelChildren ends the work that a canceled run had in hand, of which no event will tell.
func (p *Projector) cancelChildren(parent string, e runevent.Event) {
	for _, slot := range p.graph.slots {
		node := &slot.item
		inHand := node.Status == runevent.StatusRunning || node.Status == runevent.StatusPending
		if node.ParentID == parent && inHand {
			slot.status, node.Status, node.CompletedAt = e.Status, e.Status, e.CreatedAt
			node.SourceEventIDs = gather(node.SourceEventIDs, e.ID)
		}
	}
}

func nodeOf(e runevent.Event) (id, nodeType string) {
	for _, candidate := range [...][2]string{
		{e.SubagentID, "subagent"},
		{e.ToolCallID, "tool"},
		{e.ActionID, "action"},
		{e.StepID, "step"},
		{e.AttemptID, "attempt"},
		{e.RunID, "run"},
		{e.TaskID, "task"},
		{e.TurnID, "turn"},
	} {
		if candidate[0] != "" {
			return candidate[0], candidate[1]
		}
	}
	return "", ""
}

func parentOf(e runevent.Event, nodeType string) string {
	switch {
	case nodeType == "tool" && e.StepID != "":
		return e.StepID
	case nodeType == "subagent", e.RunID != "":
		return e.TaskID
	default:
		return ""
	}
}

// maxGathered bounds a node's lists, which grow with each retry.
const maxGathered = 16

// gather returns the latest ids, each once. It never writes to list, which a View may share.
func gather(list []string, ids ...string) []string {
	for _, id := range ids {
		if !slices.Contains(list, id) {
			list = append(slices.Clip(list[max(0, len(list)-maxGathered+1):]), id)
		}
	}
	return list
}
