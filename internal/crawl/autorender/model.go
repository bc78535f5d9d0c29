package autorender

import (
	"maps"
	"time"
)

const (
	// agreementsNeeded is how many pages must read the same both ways before others are trusted.
	agreementsNeeded = 3
	// The model is stored with its crawl. Pages of further templates are always
	// rendered, and a template's further folders count as one.
	maxTemplates, maxFolders = 100, 30
	// maxAge bounds how long a page can escape because a script changed and its HTML did not.
	maxAge = 7 * 24 * time.Hour
	// Spot checks come at pages 8, 16, 32 and so on, and then at a steady rate.
	firstSpotCheck, spotCheckEvery = 8, 256
)

// Model is what has been learnt of a site. The zero value trusts nothing.
type Model struct {
	// Since is when the learning began, perhaps in an earlier crawl.
	Since     time.Time           `json:"since,omitzero"`
	Templates map[string]template `json:"templates,omitempty"`
}

type template struct {
	tally
	// Unconfirmed is set until one of its pages has agreed in this crawl.
	Unconfirmed bool             `json:"unconfirmed,omitempty"`
	Folders     map[string]tally `json:"folders"`
}

// tally is the outcome of reading some pages both ways.
type tally struct {
	Agreed   int  `json:"agreed,omitempty"`
	Differed bool `json:"differed,omitempty"`
}

func (t tally) isProven() bool { return !t.Differed && t.Agreed >= agreementsNeeded }

func (t tally) with(same bool) tally {
	if same {
		t.Agreed = min(t.Agreed+1, agreementsNeeded)
	} else {
		t.Differed = true
	}
	return t
}

// folderOf returns the key of a group in Folders.
func (t template) folderOf(group Group) string {
	if _, known := t.Folders[group.Folder]; !known && len(t.Folders) >= maxFolders {
		return "others"
	}
	return group.Folder
}

// Trusts reports whether plain HTTP is enough for a group's pages.
// One page speaks for its folder if the template has proven harmless everywhere.
func (m *Model) Trusts(group Group) bool {
	template := m.Templates[group.Template]
	folder := template.Folders[template.folderOf(group)]
	if template.Unconfirmed {
		return false
	}
	if template.isProven() {
		return folder.Agreed > 0
	}
	return folder.isProven()
}

// Distrusts reports whether a group's pages need the browser, whatever others show.
func (m *Model) Distrusts(group Group) bool {
	template, known := m.Templates[group.Template]
	if !known {
		return len(m.Templates) >= maxTemplates
	}
	return template.Folders[template.folderOf(group)].Differed
}

// Record notes whether a page read the same both ways, and reports whether that took trust away from any group.
func (m *Model) Record(group Group, same bool) (revoked bool) {
	if m.Distrusts(group) {
		return false
	}
	template := m.Templates[group.Template]
	name := template.folderOf(group)
	wasProven := template.isProven() || template.Folders[name].isProven()
	template.tally = template.with(same)
	template.Folders = withEntry(template.Folders, name, template.Folders[name].with(same))
	template.Unconfirmed = template.Unconfirmed && !same
	m.Templates = withEntry(m.Templates, group.Template, template)
	return wasProven && !same
}

// withEntry returns a changed copy of a map, as workers read copies of the Model meanwhile.
func withEntry[V any](entries map[string]V, key string, value V) map[string]V {
	changed := make(map[string]V, len(entries)+1)
	maps.Copy(changed, entries)
	changed[key] = value
	return changed
}

// Next returns the model that the site's next crawl starts from, in which each template must agree once more.
func (m *Model) Next(now time.Time) Model {
	if now.Sub(m.Since) > maxAge {
		return Model{Since: now}
	}
	next := Model{Since: m.Since, Templates: map[string]template{}}
	for name, template := range m.Templates {
		template.Unconfirmed = true
		next.Templates[name] = template
	}
	return next
}

// IsSpotCheck reports whether a crawl's nth page is read both ways even if it is trusted.
func IsSpotCheck(n int) bool {
	if n < firstSpotCheck {
		return false
	}
	return n&(n-1) == 0 || n%spotCheckEvery == 0
}
