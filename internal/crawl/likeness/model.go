package likeness

import (
	"maps"
	"slices"
	"strings"
)

const (
	// firstPages are read both ways on any site, and proofs pages for each further trait.
	firstPages, proofs = 3, 2
	// A script that names a few pages may treat each its own way. One that names more than namedProofs holds a menu or routes.
	namedProofs = 8
	// The model is stored with its crawl. Past these sizes, pages go on being read both ways.
	maxKnownTraits, maxDynamicKinds = 500, 50

	// MaxSources is how many are worth downloading to spare some renderings.
	MaxSources = 40

	// Spot checks come at pages 8, 16, 32 and so on, and then at a steady rate.
	firstSpotCheck, spotCheckEvery = 8, 256
)

// Model is what has been learnt of a site. The zero value trusts nothing.
type Model struct {
	// Agreed counts, for each trait, the pages that read the same both ways.
	Agreed map[string]int `json:"agreed,omitempty"`
	// Dynamic holds the sets of traits that explain a page that did not.
	Dynamic [][]string `json:"dynamic,omitempty"`
	// Sources holds a digest of each script and reply that the pages that agreed had loaded.
	Sources map[string]string `json:"sources,omitempty"`
	// Unlisted is set if they had loaded any that are not in Sources.
	Unlisted bool `json:"unlisted,omitempty"`
	// SameSources is set if the last crawl's Sources have not changed, and
	// Inherited if it had no others, so that its proofs stand.
	SameSources bool `json:"sameSources,omitempty"`
	Inherited   bool `json:"inherited,omitempty"`
}

// Trusts reports whether plain HTTP is enough for a page with these traits.
func (m *Model) Trusts(traits []string) bool {
	return len(traits) > 0 && !m.Distrusts(traits) && len(m.unproven(traits)) == 0
}

// TrustsUnchanged is Trusts for a page that needed no browser last time, and is served as it was.
// Its traits hold only while the scripts that they were found with do.
func (m *Model) TrustsUnchanged(traits []string) bool {
	if !m.SameSources && !IsInert(traits) {
		return false
	}
	isNew := func(trait string) bool { return m.Agreed[trait] == 0 }
	return m.Trusts(traits) || m.Inherited && m.Trusts([]string{traitPage}) && !m.Distrusts(traits) && !slices.ContainsFunc(traits, isNew)
}

// ListsSources reports whether Sources holds all that the site's scripts are known to load.
func (m *Model) ListsSources() bool { return len(m.Agreed) > 0 && !m.Unlisted }

// Distrusts reports whether a page with these traits needs the browser, whatever other pages show.
func (m *Model) Distrusts(traits []string) bool {
	return slices.Contains(traits, traitOpaque) || slices.ContainsFunc(m.Dynamic, func(kind []string) bool {
		return !slices.ContainsFunc(kind, func(trait string) bool { return !slices.Contains(traits, trait) })
	})
}

// Agree records that a page read the same both ways.
func (m *Model) Agree(traits []string) {
	if m.Distrusts(traits) {
		return
	}
	if m.Agreed == nil {
		m.Agreed = map[string]int{}
	}
	for _, trait := range m.unproven(traits) {
		if m.Agreed[trait] > 0 || len(m.Agreed) < maxKnownTraits {
			m.Agreed[trait]++
		}
	}
}

// Differ records that a page did not. It reports whether pages like it were
// trusted, in which case they must be read again.
func (m *Model) Differ(traits []string) (wasTrusted bool) {
	if m.Distrusts(traits) {
		return false
	}
	kind := m.unproven(traits)
	if len(kind) == 0 {
		// The cause may be on pages that lack this one's other traits, so nothing stays proven.
		m.Dynamic, m.Agreed, m.Inherited = append(m.Dynamic, traits), nil, false
		return true
	}
	if len(m.Dynamic) < maxDynamicKinds {
		m.Dynamic = append(m.Dynamic, kind)
	}
	return false
}

// Next returns the model for the site's next crawl. If the sources are as they
// were, one page read both ways confirms it; if not, each trait must be proven once more.
func (m *Model) Next(sameSources bool) Model {
	// A full model holds the names of old scripts, and an empty one has met no sources.
	if len(m.Agreed) >= maxKnownTraits || len(m.Dynamic) >= maxDynamicKinds || len(m.Agreed)+len(m.Dynamic) == 0 {
		return Model{}
	}
	keep := sameSources && !m.Unlisted
	next := Model{Agreed: maps.Clone(m.Agreed), SameSources: sameSources, Inherited: keep}
	if sameSources {
		next.Sources = m.Sources
	}
	if keep {
		// A kind that is every page would keep the site in the browser for good.
		next.Dynamic = slices.DeleteFunc(slices.Clone(m.Dynamic), IsInert)
	}
	for trait, count := range next.Agreed {
		if !keep || trait == traitPage {
			next.Agreed[trait] = min(count, proofsFor(trait)-1)
		}
	}
	return next
}

// AddSource records what a page that agreed had loaded. The digest is empty if it cannot be checked again.
func (m *Model) AddSource(address, digest string) {
	if digest == "" || len(m.Sources) >= MaxSources {
		m.Unlisted = true
		return
	}
	if m.Sources == nil {
		m.Sources = map[string]string{}
	}
	m.Sources[address] = digest
}

func (m *Model) unproven(traits []string) []string {
	return slices.DeleteFunc(slices.Clone(traits), func(trait string) bool { return m.Agreed[trait] >= proofsFor(trait) })
}

func proofsFor(trait string) int {
	switch {
	case trait == traitPage:
		return firstPages
	case strings.HasPrefix(trait, namedPrefix):
		return namedProofs
	}
	return proofs
}

// IsSpotCheck reports whether a crawl's nth page is read both ways even if it is trusted.
func IsSpotCheck(n int) bool {
	return n >= firstSpotCheck && (n&(n-1) == 0 || n%spotCheckEvery == 0)
}
