package projection

import (
	"cmp"
	"regexp"

	"semantic-browser/internal/crawl/runevent"
)

// maxPreview is the contract's length for a preview in a view.
const maxPreview = 280

// unsafePath matches a path that tells of the machine, or carries a credential.
var unsafePath = regexp.MustCompile(`(?i)^\s*(?:[/\\~]|[a-z]:[/\\]|file:)|(?:token|secret|password|api[-_]?key|authorization)\w*=`)

// addRefs defines the refs that an event is the first to mention.
func addRefs(refs *shelf[Ref], e runevent.Event, owner runevent.Owner, id string, more []string) {
	for _, id := range append([]string{id}, more...) {
		if id == "" || refs.knows(id) {
			continue
		}
		ref, _ := refs.put(id, e.Status)
		*ref = Ref{
			ID: id, SourceEventID: e.ID, Title: cmp.Or(e.Text(runevent.KeyTitle), e.Title), Status: e.Status, Owner: owner,
			ContentRef: e.Text(runevent.KeyContentRef), MIMEType: e.Text(runevent.KeyMIMEType),
			Preview: runevent.Clip(e.Text(runevent.KeyPreview), maxPreview),
		}
		if path := e.Text(runevent.KeyPath); !unsafePath.MatchString(path) {
			ref.Path = path
		}
		if url := e.Text(runevent.KeyURL); url != "" {
			ref.Metadata = map[string]string{runevent.KeyURL: url}
		}
	}
}
