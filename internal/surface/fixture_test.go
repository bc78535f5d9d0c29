package surface_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"semantic-browser/internal/surface"
)

// ticket is a valid snapshot that raises no issue.
const ticket = `{
  "schemaVersion": "0.2",
  "app": {"id": "helpdesk", "version": "3.1.0"},
  "surface": {"id": "ticket-view", "route": "/tickets/481", "revision": 7, "generatedAt": "2026-05-02T10:00:00Z"},
  "attention": [{"scopeId": "ticket", "entityRef": "desk://ticket/481", "reason": "route"}],
  "scopes": [
    {"id": "ticket", "kind": "page", "label": "Printer offline",
     "entities": [{"ref": "desk://ticket/481", "label": "Printer offline", "role": "primary"}],
     "observations": [
       {"key": "desk.ticket.status", "presentedAs": {"text": "open"}, "source": "api", "observedAt": "2026-05-02T09:58:30Z"},
       {"key": "desk.ticket.time_left", "presentedAs": {"value": 4.5, "unit": "h"}, "resourceRef": "desk://sla/481"}]},
    {"id": "replies", "parentId": "ticket", "kind": "list", "label": "Replies", "completeness": {"shown": 1, "total": 12}},
    {"id": "reply:9", "parentId": "replies", "kind": "region", "label": "Tried a restart"},
    {"id": "devices", "parentId": "ticket", "kind": "region", "label": "Devices", "state": {"error": true, "errorCode": "desk.inventory.down"}}
  ]
}`

// edit returns the ticket with each old text replaced, once, by the new one after it.
func edit(tb testing.TB, pairs ...string) []byte {
	tb.Helper()
	text := ticket
	for i := 0; i < len(pairs); i += 2 {
		require.Contains(tb, text, pairs[i])
		text = strings.Replace(text, pairs[i], pairs[i+1], 1)
	}
	return []byte(text)
}

func mustAccept(tb require.TestingT, raw []byte) surface.Verdict {
	verdict, err := surface.Accept(raw, "")
	require.NoError(tb, err)
	require.True(tb, verdict.Accepted, "%+v", verdict.Issues)
	return verdict
}

func mustDigest(tb require.TestingT, s *surface.Snapshot, options surface.DigestOptions) surface.Rendered {
	digest, err := surface.Digest(s, options)
	require.NoError(tb, err)
	return digest
}

func marshal(tb require.TestingT, value any) []byte {
	raw, err := json.Marshal(value)
	require.NoError(tb, err)
	return raw
}

// queue is a list page, as producers are told to build one, whose second row is selected.
func queue(rows int) *surface.Snapshot {
	subjects := []string{"Printer offline", "Cannot sign in", "Refund for März", "Slow reports"}
	s := &surface.Snapshot{
		SchemaVersion: surface.SchemaVersion,
		App:           surface.App{ID: "helpdesk", Version: "3.1.0"},
		Surface:       surface.Screen{ID: "queue", Route: "/tickets?state=open", Revision: "7", GeneratedAt: "2026-05-02T10:00:00Z"},
		Attention:     []surface.Target{{ScopeID: "queue:list:401", EntityRef: "desk://ticket/401", Reason: "selection"}},
		Scopes: []surface.Scope{
			{ID: "queue", Kind: "page", Label: "Open tickets"},
			{ID: "queue:list", ParentID: "queue", Kind: "list", Completeness: surface.Completeness{Shown: json.Number(fmt.Sprint(rows)), Total: "311"}},
		},
	}
	for row := range rows {
		id, label := fmt.Sprint(400+row), subjects[row%len(subjects)]
		s.Scopes = append(s.Scopes, surface.Scope{
			ID: "queue:list:" + id, ParentID: "queue:list", Kind: "region", Label: "Ticket " + id,
			Entities: []surface.Entity{{Ref: "desk://ticket/" + id, Label: label, Role: "related"}},
			Observations: []surface.Observation{
				{Key: "desk.ticket.status", PresentedAs: surface.Presented{Text: new("on hold")}, Source: "api"},
				{Key: "desk.ticket.time_left", PresentedAs: surface.Presented{Value: json.Number(fmt.Sprint(row)), Unit: "h"}, Source: "derived"},
			},
		})
	}
	return s
}
