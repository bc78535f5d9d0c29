package service

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"slices"

	"semantic-browser/internal/analyze/segment"
)

// cursor holds all that is needed to go on reading, so any replica can.
type cursor struct {
	SnapshotID string `json:"s"`
	Offset     int    `json:"o"`
	// Embedder is the id of the model that had a share in the order of a query's passages.
	Embedder string `json:"e,omitempty"`
	cursorOptions
}

// cursorOptions are ReadOptions under short names, since agents copy a cursor token by token.
type cursorOptions struct {
	MaxChars   int      `json:"m,omitempty"`
	Query      string   `json:"q,omitempty"`
	BlockIDs   bool     `json:"b,omitempty"`
	DropLinks  bool     `json:"d,omitempty"`
	DropImages bool     `json:"p,omitempty"`
	ListLinks  bool     `json:"l,omitempty"`
	Scope      string   `json:"w,omitempty"`
	Include    []string `json:"i,omitempty"`
	Exclude    []string `json:"x,omitempty"`
}

func (c cursor) String() string {
	text, _ := json.Marshal(c) // a cursor always encodes
	return base64.RawURLEncoding.EncodeToString(text)
}

// cursorOf returns where a request begins to read. Beside a cursor it may repeat
// the options, and change only those that leave the Markdown as it is.
func cursorOf(request ReadRequest) (at cursor, err error) {
	if request.Cursor == "" {
		if countGiven(request.URL != "" || request.HTML != nil, request.SnapshotID != "") != 1 {
			return at, invalid("give one of url, snapshotId and html, or a cursor")
		}
		return cursor{SnapshotID: request.SnapshotID, cursorOptions: cursorOptions(request.ReadOptions)}, nil
	}
	text, err := base64.RawURLEncoding.DecodeString(request.Cursor)
	if err != nil || json.Unmarshal(text, &at) != nil || at.SnapshotID == "" {
		return at, invalid("cursor is malformed; pass the nextCursor of an earlier reply as it is")
	}
	if differs(request.SnapshotID, at.SnapshotID) {
		return at, invalid("cursor belongs to another snapshot; leave snapshotId out")
	}
	if name := at.changedBy(request.ReadOptions); name != "" {
		return at, invalid("cursor continues a reading with another %s; to change that, give snapshotId in place of cursor", name)
	}
	at.MaxChars, at.ListLinks = cmp.Or(request.MaxChars, at.MaxChars), request.ListLinks || at.ListLinks
	return at, nil
}

// changedBy names an option that is given with another value than the cursor's, if there is one.
func (c cursor) changedBy(given ReadOptions) string {
	switch {
	case differs(given.Query, c.Query):
		return "query"
	case differs(given.BlockIDs, c.BlockIDs):
		return "blockIds"
	case differs(given.DropLinks, c.DropLinks):
		return "dropLinks"
	case differs(given.DropImages, c.DropImages):
		return "dropImages"
	case differs(given.Scope, cmp.Or(c.Scope, segment.ScopeMain)):
		return "scope"
	case len(given.Include) > 0 && !slices.Equal(given.Include, c.Include):
		return "include"
	case len(given.Exclude) > 0 && !slices.Equal(given.Exclude, c.Exclude):
		return "exclude"
	}
	return ""
}

func differs[T comparable](given, held T) bool {
	var absent T
	return given != absent && given != held
}
