package entities

import (
	"context"
	"slices"
	"strings"

	"semantic-browser/internal/analyze/entities/tagger"
	"semantic-browser/internal/analyze/until"
	"semantic-browser/internal/page"
)

// cluster gathers the mentions of one entity.
type cluster struct {
	key      string
	inTitle  bool
	stated   *statement
	mentions []*reference
}

// reference is a mention on its way to a cluster.
type reference struct {
	*mention
	name string // as written
	own  string // the key of that name
	key  string // the key of the entity's full name
}

// resolve decides which mentions name the same entity.
func resolve(ctx context.Context, mentions []mention, titleKey string) []*cluster {
	references, keys := make([]reference, len(mentions)), map[string]string{}
	keyFor := func(name string) string {
		if keys[name] == "" {
			keys[name] = keyOf(name)
		}
		return keys[name]
	}
	for i := range until.Done(ctx, mentions) {
		r := &references[i]
		r.mention, r.name = &mentions[i], mentions[i].text()
		r.own = keyFor(r.name)
		if r.key = r.own; r.stated != nil {
			r.key = keyFor(r.stated.name)
		}
	}
	expandAcronyms(ctx, references)
	expandProducts(ctx, references)
	expandPeople(ctx, references, titleKey)
	return clustersOf(ctx, references)
}

func clustersOf(ctx context.Context, references []reference) []*cluster {
	var clusters []*cluster
	byKey := map[string]*cluster{}
	for i := range until.Done(ctx, references) {
		r := &references[i]
		c := byKey[r.key]
		if c == nil {
			c = &cluster{key: r.key}
			byKey[r.key], clusters = c, append(clusters, c)
		}
		if c.mentions = append(c.mentions, r); c.stated == nil {
			c.stated = r.stated
		}
	}
	return clusters
}

// expandAcronyms gives an acronym the key of the name that it is defined beside,
// or else of the page's only organisation or event with those initials.
func expandAcronyms(ctx context.Context, references []reference) {
	const leastInitials = 3 // two letters match by chance
	defined, guessed := map[string]string{}, map[string]string{}
	for i := range until.Done(ctx, references) {
		r := &references[i]
		if acronym := r.definedAcronym(); acronym != "" {
			defined[keyOf(acronym)] = r.key
		}
		if initials := initialsOf(r.key); len(initials) >= leastInitials && (r.Type == page.EntityOrganization || r.Type == page.EntityEvent) {
			if other, taken := guessed[initials]; taken && other != r.key {
				guessed[initials] = ""
			} else {
				guessed[initials] = r.key
			}
		}
	}
	for i := range until.Done(ctx, references) {
		r := &references[i]
		if key := defined[r.key]; key != "" && hasUpper(r.name[1:]) {
			r.key = key
		} else if key := guessed[r.key]; key != "" && isUpper(r.name) {
			r.key = key
		}
	}
}

// expandProducts gives "Kettle K2" and "K2" the key of "Acme Kettle K2", if only
// one stated product's name ends so. A version alone, or a word, may be anything.
func expandProducts(ctx context.Context, references []reference) {
	meant := map[string]string{}
	for i := range until.Done(ctx, references) {
		r := &references[i]
		if r.stated == nil || r.stated.kind != page.EntityProduct {
			continue
		}
		for _, end, ok := strings.Cut(r.key, " "); ok; _, end, ok = strings.Cut(end, " ") {
			if other, taken := meant[end]; taken && other != r.key {
				meant[end] = ""
			} else if hasLetter(end) && strings.ContainsAny(end, " 0123456789") {
				meant[end] = r.key
			}
		}
	}
	for i := range until.Done(ctx, references) {
		if r := &references[i]; r.stated == nil && meant[r.key] != "" {
			r.key = meant[r.key]
		}
	}
}

// expandPeople gives part of a person's name the key of the whole. Of several
// who share it, the one in the title is meant, or else the one last named.
func expandPeople(ctx context.Context, references []reference, titleKey string) {
	inTitle := func(key string) bool { return strings.Contains(titleKey, " "+key+" ") }
	meant := map[string]string{}
	note := func(r *reference) {
		if r.kind() != page.EntityPerson || r.stated == nil && r.confidence() < likely {
			return
		}
		for _, short := range shortForms(r.key) {
			if current, ok := meant[short]; !ok || current != r.key && !inTitle(current) {
				meant[short] = r.key
			}
		}
	}
	for i := len(references) - 1; i >= 0 && ctx.Err() == nil; i-- { // a heading may come before the full name
		note(&references[i])
	}
	// "Python" is no surname on a page about the language, although Monty Python is named there.
	asPerson := map[string]int{}
	for i := range until.Done(ctx, references) {
		if r := &references[i]; r.confidence() >= likely && r.mayBePerson() {
			asPerson[r.key]++
		} else if r.confidence() >= likely {
			asPerson[r.key]--
		}
	}
	for i := range until.Done(ctx, references) {
		r := &references[i]
		if key, ok := meant[r.key]; ok && r.mayBePerson() && (asPerson[r.key] >= 0 || r.Type == page.EntityPerson && r.confidence() >= certain) {
			r.key, r.Type = key, page.EntityPerson
		}
		note(r)
	}
}

var generations = setOf("jr sr ii iii iv")

// shortForms returns the keys by which a page may call a person: the surname,
// with or without its particle, the first name, and the two together.
func shortForms(key string) []string {
	parts := strings.Split(key, " ")
	if len(parts) > 2 && generations[parts[len(parts)-1]] {
		parts = parts[:len(parts)-1]
	}
	if len(parts) < 2 {
		return nil
	}
	first, last := parts[0], parts[len(parts)-1]
	if len(parts) == 2 {
		return []string{first, last}
	}
	forms := []string{last, first + " " + last, parts[len(parts)-2] + " " + last}
	if len(parts) == 3 { // a longer name often starts with a title
		forms = append(forms, first)
	}
	return forms
}

func (r *reference) kind() page.EntityType {
	if r.stated != nil {
		return r.stated.kind
	}
	return r.Type
}

// mayBePerson leaves "in Washington" a place on a page about George Washington.
func (r *reference) mayBePerson() bool {
	if r.kind() == page.EntityPerson || r.stated != nil || !r.isTagged() {
		return r.kind() == page.EntityPerson
	}
	return r.confidence()-r.Scores[slices.Index(tagger.Types[:], page.EntityPerson)] < likely
}

// Entity gives the name a type.
func (c *cluster) Entity(kind page.EntityType) page.Entity {
	entity := page.Entity{ID: idOf(c.key, kind), Name: c.fullest().name, Type: kind, Mentions: make([]page.Mention, len(c.mentions))}
	if c.stated != nil && keyOf(c.stated.name) == c.key {
		entity.Name = c.stated.name
	}
	seen := map[string]bool{entity.Name: true}
	for i, r := range c.mentions {
		entity.Mentions[i] = page.Mention{Block: r.passage.block.ID, Span: r.span()}
		if !seen[r.name] {
			seen[r.name], entity.Aliases = true, append(entity.Aliases, r.name)
		}
	}
	return entity
}

// fullest is the first mention of the full name, for choice from running text.
func (c *cluster) fullest() *reference {
	merit := func(r *reference) int {
		return 8*count(r.own == c.key) + 4*count(hasUpper(r.name)) + 2*count(!isUpper(r.name)) + count(!r.passage.titled)
	}
	return slices.MaxFunc(c.mentions, func(a, b *reference) int { return merit(a) - merit(b) })
}

// appendUnmentioned adds the stated entities that are not among those found.
func appendUnmentioned(entities []page.Entity, stated []statement) []page.Entity {
	found := map[string]bool{}
	for i := range entities {
		found[entities[i].ID] = true
	}
	for _, s := range stated {
		if id := idOf(keyOf(s.name), s.kind); !found[id] {
			found[id] = true
			entities = append(entities, page.Entity{ID: id, Name: s.name, Type: s.kind, Aliases: s.aliases, Mentions: []page.Mention{}})
		}
	}
	return entities
}
