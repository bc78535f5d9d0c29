// Package likeness learns which of a site's pages read the same without a browser.
//
// A page's traits are whatever could make a browser show more of it: scripts,
// frames, and the elements, attributes and parts of its address that its scripts
// could look for. Pages are read both ways until each of their traits has been
// seen to make no difference.
package likeness

import (
	"fmt"
	"maps"
	"math/bits"
	"net/url"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"semantic-browser/internal/page"
)

const (
	// traitPage is on every page, so that a site's first pages are read both ways.
	traitPage = "page"
	// traitOpaque is never trusted. It marks an empty shell, a gap that a script
	// looks for, a route, or too many traits to keep.
	traitOpaque = "opaque"
	traitShort  = "short"
	// namedPrefix starts the trait of a page whose own name is in a script.
	namedPrefix = "named by "
	// inlineAddress stands for that of a page's own scripts.
	inlineAddress = "itself"

	// A page with scripts and less main text than a sentence is a shell, and with less than a paragraph it is short.
	shellLetters, shortLetters = 80, 400
	// Traits are stored with each page.
	maxTraits, maxTraitBytes = 128, 100
)

// Markup is what a page as it was served could offer to scripts.
type Markup struct {
	// Scripts are the addresses of those that it loads.
	Scripts []string

	address *url.URL
	letters int
	inline  *Script
	// active holds what runs or loads, signs what is a trait beside any of those,
	// and mounts the elements that are one if a script mentions them.
	active, signs, mounts map[string]bool
	// hooks holds its ids and classes, data its attributes for scripts, and settings what its inline scripts set.
	hooks          map[string]use
	data, settings map[html.Attribute]bool
	gaps           []gap
}

// gap is an empty element among the content.
type gap struct {
	html.Token
	inMain bool
}

// Scan reads a page as it was served, given its main blocks.
func Scan(source string, address *url.URL, main []page.Block) *Markup {
	m := &Markup{
		address: address, inline: ReadScript(inlineAddress, nil),
		active: map[string]bool{}, signs: map[string]bool{}, mounts: map[string]bool{},
		hooks: map[string]use{}, data: map[html.Attribute]bool{}, settings: map[html.Attribute]bool{},
	}
	s := scanner{Markup: m, tokens: html.NewTokenizer(strings.NewReader(source))}
	s.scan()
	m.gaps = slices.DeleteFunc(m.gaps, func(g gap) bool { return !g.inMain && s.landmarks.hasMain() })
	for _, block := range main {
		m.letters += block.Span.Len()
	}
	if len(s.phrases) > 0 {
		// One inline script may carry nothing on most pages and a notice on some.
		unserved, _ := missing([]page.Block{{Text: strings.Join(s.phrases, " ")}}, main)
		m.signs[fmt.Sprint("carries words to 2^", bits.Len(uint(unserved)))] = true
	}
	return m
}

// Traits returns the page's sorted traits, given the scripts that it may run. Unless
// those are complete, any element that looks like a mount is taken for one.
func (m *Markup) Traits(known []*Script, complete bool) []string {
	if len(m.active) == 0 {
		return []string{traitPage}
	}
	scripts := append(scripts{m.inline}, known...)
	if m.letters < shellLetters || m.address.Fragment != "" || m.hasSoughtGap(scripts) {
		return []string{traitOpaque}
	}
	traits := slices.Concat([]string{traitPage}, slices.Collect(maps.Keys(m.active)), slices.Collect(maps.Keys(m.signs)),
		m.hookTraits(scripts), m.settingTraits(known), m.addressTraits(known))
	if m.letters < shortLetters {
		traits = append(traits, traitShort)
	}
	for mount := range m.mounts {
		if !complete || scripts.mention(mount) {
			traits = append(traits, "mount "+mount)
		}
	}
	for i, trait := range traits {
		if len(trait) > maxTraitBytes {
			trait = trait[:maxTraitBytes/2] + page.Digest(trait)
		}
		traits[i] = strings.ToValidUTF8(trait, "")
	}
	slices.Sort(traits)
	if traits = slices.Compact(traits); len(traits) > maxTraits {
		return []string{traitOpaque}
	}
	return traits
}

// IsInert reports whether a page with these traits has nothing that could add to its text.
func IsInert(traits []string) bool { return slices.Equal(traits, []string{traitPage}) }

// hasSoughtGap reports whether a script looks for an empty element among the content.
// That it stays empty on some pages says nothing of the rest. A script that
// could not be read is taken to look for any with an id or data.
func (m *Markup) hasSoughtGap(scripts scripts) bool {
	unread := slices.ContainsFunc(m.Scripts, func(address string) bool {
		return !slices.ContainsFunc(scripts, func(s *Script) bool { return s.address == address })
	})
	isSought := func(attribute html.Attribute) bool {
		switch key := attribute.Key; key {
		case "id":
			return unread || scripts.match(attribute.Val, asID) != ""
		case "class":
			return slices.ContainsFunc(strings.Fields(attribute.Val), func(name string) bool { return scripts.match(name, asClass) != "" })
		default:
			return isData(key) && (unread || scripts.match(key, asQuoted) == key)
		}
	}
	return slices.ContainsFunc(m.gaps, func(g gap) bool { return slices.ContainsFunc(g.Attr, isSought) })
}

// hookTraits are the ids and classes that scripts look for, and the data that they could act on.
func (m *Markup) hookTraits(scripts scripts) (traits []string) {
	for name, as := range m.hooks {
		if sought := scripts.match(name, as); sought != "" {
			traits = append(traits, "hook "+sought)
		}
	}
	for attribute := range m.data {
		value := "…"
		if isSwitch(attribute.Val) {
			value = attribute.Val
		} else if sought := scripts.match(attribute.Val, asWord); sought != "" {
			value = sought
		}
		traits = append(traits, "data "+attribute.Key+"="+value)
	}
	return traits
}

// settingTraits are the settings that scripts could read, and which scripts hold their values.
func (m *Markup) settingTraits(scripts scripts) (traits []string) {
	for setting := range m.settings {
		switch {
		case scripts.match(setting.Key, asWord) == "":
		case isSwitch(setting.Val):
			traits = append(traits, "setting "+setting.Key+"="+setting.Val)
		default:
			traits = append(traits, "setting "+setting.Key+"=…")
			isHeld := func(script *Script) bool { return script.has(setting.Val, asSpelt) }
			if withoutDigits(setting.Val) != "" && slices.ContainsFunc(scripts, isHeld) {
				traits = append(traits, namedPrefix+"setting "+setting.Key)
			}
		}
	}
	return traits
}

// isSwitch reports whether a value only turns something on or off.
func isSwitch(value string) bool {
	return slices.Contains([]string{"", "true", "false", "null", "0"}, value)
}

// addressTraits say which of the page's folders the scripts name, and which scripts name the page.
func (m *Markup) addressTraits(scripts scripts) (traits []string) {
	folders, file := path.Split(strings.TrimSuffix(strings.TrimSuffix(m.address.Path, "index.html"), "/"))
	file, _, _ = strings.Cut(file, ".")
	for _, script := range scripts {
		if script.has(file, asPath) {
			traits = append(traits, namedPrefix+script.address)
		}
		for _, folder := range namesIn(folders) {
			if script.has(folder, asPath) {
				traits = append(traits, "folder "+folder)
			}
		}
	}
	for parameter := range m.address.Query() {
		traits = append(traits, "parameter "+parameter)
	}
	return traits
}

type scripts []*Script

// match is Script.match for the first script that holds the name. The name keeps
// its digits if a script that pages share spells them, and so singles it out.
func (all scripts) match(name string, wanted use) string {
	plain := withoutDigits(name)
	singlesOut := func(script *Script) bool { return script.address != inlineAddress && script.has(name, asSpelt) }
	for _, script := range all {
		found := script.match(plain, wanted)
		if found != "" && plain != name && slices.ContainsFunc(all, singlesOut) {
			return name
		} else if found != "" {
			return found
		}
	}
	return ""
}

// mention reports whether a script could pick out a mount: by its id or a class, or else by its tag or data.
func (all scripts) mention(mount string) bool {
	start := strings.IndexAny(mount, "#.")
	if start < 0 || strings.Contains(mount, "[") {
		return true
	}
	for _, name := range namesIn(mount[start:]) {
		if all.match(name, asQuoted) != "" {
			return true
		}
	}
	return false
}
