package cite

import (
	"context"
	"sync"
	"sync/atomic"

	"semantic-browser/internal/page"
)

// Page is a Document that keeps the forms of itself that checks have needed, so
// a later check costs only its search. It is safe for concurrent use.
type Page struct {
	doc Document

	prepared      memo[pageText]
	unmarkedView  memo[view]
	markdownViews [len(markdownForms)]memo[view]
	size          atomic.Int64
}

// NewPage does no work until the first check.
func NewPage(doc Document) *Page { return &Page{doc: doc} }

// Size is about how many bytes the page holds beside its Document. A check may add to it.
func (p *Page) Size() int64 { return p.size.Load() }

// What a Page holds for each code point, token and distinct word.
const (
	bytesPerRune  = 8
	bytesPerToken = 16
	bytesPerKey   = 64
)

// count adds a view to the page's size.
func (p *Page) count(v *view) *view {
	p.size.Add(int64(len(v.tokens)*bytesPerToken + len(v.keys)*bytesPerKey))
	return v
}

// pageText is what every check needs.
type pageText struct {
	runes  []rune
	text   *view
	struck []page.Span
	linker *linker
	varies markdownForm
}

func (p *Page) readText(ctx context.Context) *pageText {
	return p.prepared.get(ctx, func() *pageText {
		runes := []rune(p.doc.Text)
		text := p.count(textView(ctx, runes))
		p.size.Add(int64(len(runes) * bytesPerRune))
		return &pageText{
			runes: runes, text: text, linker: newLinker(&p.doc, runes, text),
			struck: marked(p.doc.Blocks, page.MarkDeleted), varies: variesIn(p.doc.Blocks),
		}
	})
}

// memo is like sync.OnceValue, but does not keep a value whose making was cancelled.
type memo[T any] struct {
	mutex sync.Mutex
	value *T
}

func (m *memo[T]) get(ctx context.Context, build func() *T) *T {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.value != nil {
		return m.value
	}
	value := build()
	if ctx.Err() == nil {
		m.value = value
	}
	return value
}
