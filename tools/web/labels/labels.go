// Package labels holds model-made labels of real pages, as page ids and offsets. guideline.md says what they mean.
//
// The pages are the English ones of the main-content sets, and a quarter of their sites are for testing.
// A page's names are a sample of all that the release or the tagger finds: those with the lowest NameRank.
// Its claims are runs of sentences and rows from random starts, one on a test page. Its summaries are
// its first sentences, those most like its title and description, and what each program chose.
package labels

import (
	"context"
	"crypto/sha256"
	"embed"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"semantic-browser/internal/analyze"
	"semantic-browser/internal/limit"
	"semantic-browser/internal/page"
	"semantic-browser/internal/text"
	"semantic-browser/tools/corpus"
)

//go:embed *.jsonl
var files embed.FS

// Split is a set of sites.
type Split string

// The splits.
const (
	Train Split = "train"
	Test  Split = "test"
)

// Label is written as "120-174 R 10-24".
type Label struct {
	Span page.Span
	Code string
	// Name is where the page gives the name that a claim points back at, or zero.
	Name page.Span
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (l *Label) UnmarshalText(text []byte) error {
	const least = 3
	if n, err := fmt.Sscanf(string(text), "%d-%d %s %d-%d", &l.Span[0], &l.Span[1], &l.Code, &l.Name[0], &l.Name[1]); n < least {
		return fmt.Errorf("label %q: %w", text, err)
	}
	return nil
}

// Is reports whether the label has one of some letters.
func (l Label) Is(letters string) bool { return strings.ContainsAny(l.Code, letters) }

// Page is a labelled page.
type Page struct {
	ID string
	// Site is the same for all pages of a site. Text is the start of the digest of what the offsets index.
	Site                                               int
	Text                                               string
	Entities, Claims, Antecedents, Speakers, Summaries []Label

	// Type is the kind of page, as its set gives it.
	Type      string            `json:"-"`
	Structure analyze.Structure `json:"-"`
	chars     []rune
}

// Analyzer has no entailment model, which only relations need.
var Analyzer = analyze.New(limit.NewCPU(nil))

// Each reads the pages of a split from the folder of the main-content sets.
func Each(dir string, split Split, visit func(*Page) error) error {
	labelled, err := read(split)
	for _, set := range []string{"wcxb", "zyte", "trafilatura"} {
		if err != nil {
			break
		}
		err = corpus.Each(filepath.Join(dir, set+".jsonl.gz"), func(r struct{ ID, URL, Type, HTML string }) (err error) {
			p := labelled[r.ID]
			if delete(labelled, r.ID); p == nil {
				return nil
			}
			snapshot := &page.Snapshot{Page: page.Response{URI: r.URL}, Rendered: page.Rendered{HTML: r.HTML}}
			if p.Structure, err = Analyzer.StructureAs(context.Background(), snapshot, page.TextVisual); err != nil {
				return err
			}
			if !strings.HasPrefix(page.TextHash(p.Structure.Document.Text), p.Text) {
				return fmt.Errorf("labels: the text of page %s is not the one that was labelled", r.ID)
			}
			p.Type, p.chars = r.Type, []rune(p.Structure.Document.Text)
			return visit(p)
		})
	}
	if err == nil && len(labelled) > 0 {
		err = fmt.Errorf("labels: %d labelled pages are not in %s", len(labelled), dir)
	}
	return err
}

func read(split Split) (map[string]*Page, error) {
	lines, err := files.ReadFile(string(split) + ".jsonl")
	if err != nil {
		return nil, err
	}
	pages := map[string]*Page{}
	for line := range strings.Lines(string(lines)) {
		p := &Page{}
		if err := json.Unmarshal([]byte(line), p); err != nil {
			return nil, fmt.Errorf("labels: %w", err)
		}
		pages[p.ID] = p
	}
	return pages, nil
}

// At returns the text of a span, on one line.
func (p *Page) At(span page.Span) string { return squeeze(span.In(p.chars)) }

// Find returns the label of a text, wherever the page has it.
func (p *Page) Find(among []Label, text string) (Label, bool) {
	text = squeeze(text)
	for _, label := range among {
		if p.At(label.Span) == text {
			return label, true
		}
	}
	return Label{}, false
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

// NameOf returns the spelling by which an entity is labelled: its name, unless only the markup has that.
func (p *Page) NameOf(entity page.Entity) string {
	if _, isLabelled := p.Find(p.Entities, entity.Name); !isLabelled && len(entity.Aliases) > 0 && !strings.Contains(p.Structure.Document.Text, entity.Name) {
		return entity.Aliases[0]
	}
	return entity.Name
}

// NameRank orders a page's names at random.
func (p *Page) NameRank(name string) uint32 {
	digest := sha256.Sum256([]byte(p.ID + name))
	return binary.BigEndian.Uint32(digest[:])
}

// IsAntecedent reports whether a name is the one that a claim's label gives, in a longer or a shorter form.
func (p *Page) IsAntecedent(claim Label, name string) bool {
	want, got := " "+strings.ToLower(p.At(claim.Name))+" ", " "+strings.ToLower(name)+" "
	// "Acme" will not do for "Acme Kettle", but "Lovelace" will for "Ada Lovelace".
	return claim.Name.Len() > 0 && (strings.Contains(got, want) || strings.HasSuffix(want, got))
}

// Letters gives the label of each type of entity.
var Letters = map[page.EntityType]string{
	page.EntityPerson: "P", page.EntityOrganization: "O", page.EntityLocation: "L",
	page.EntityProduct: "D", page.EntityEvent: "E", page.EntityOther: "W",
}

// IsGood reports whether a claim is checkable, and can be understood with the context that it has.
func (p *Page) IsGood(label Label, claim page.Claim) bool {
	switch {
	case claim.Context == "":
		return label.Is("A")
	case p.IsAntecedent(label, claim.Context) && !strings.Contains(claim.Context, "›"):
		return label.Is("AHR")
	}
	// A name in the place of the headings is wrong, unless the label gives it.
	return !p.HasName(claim) && label.Is("AH")
}

// HasName reports whether a claim's context is a name, and not the headings.
func (p *Page) HasName(claim page.Claim) bool {
	const start = 100 // bytes, as a long title is cut
	title := squeeze(text.Clip(p.Structure.Analysis.Envelope.Title, start))
	return claim.Context != "" && claim.Evidence[0].TableCell == nil && !strings.HasPrefix(claim.Context, title)
}

// IsRow reports whether a claim's label is on a table's row.
func (p *Page) IsRow(claim Label) bool {
	return slices.ContainsFunc(p.Structure.Document.Blocks, func(b page.Block) bool { return b.Table != nil && b.Span.Contains(claim.Span) })
}
