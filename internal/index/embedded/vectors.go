package embedded

import (
	"cmp"
	"context"
	"sync"

	segment "github.com/blevesearch/scorch_segment_api/v2"

	"semantic-browser/internal/index"
	"semantic-browser/internal/index/record"
)

// Nearest implements record.Backend. It compares every vector that passes the
// filters, which needs no graph and misses nothing.
func (x *Index) Nearest(ctx context.Context, request *record.Request, to index.Vector) (hits []record.Hit, err error) {
	err = x.look(ctx, request.Slug, func(v *view) {
		allowed := v.withinBounds(request, v.filter(request))
		if allowed.IsEmpty() {
			return
		}
		scores, scale := v.newScoreboard(), 1/max(to.Norm(), 1)
		defer scores.release()
		docs := allowed.Iterator()
		for i, matrix := range v.vectors.of(v) {
			first := v.parts[i].first
			for docs.HasNext() && docs.PeekNext() < first+uint32(len(matrix.scales)) {
				doc := docs.Next()
				scores.entries[doc].score = float32(scale * matrix.product(int(doc-first), to))
			}
		}
		for _, hit := range v.best(allowed, scores, request.Limit) {
			hits = append(hits, v.hitOf(hit.doc, hit.score, false))
		}
	})
	return hits, err
}

// matrix is the vectors of one part, side by side.
type matrix struct {
	width  int
	values []byte
	// scales has the inverse of each vector's length.
	scales []float32
}

// product is a row's cosine with a vector, times that vector's length.
func (m *matrix) product(row int, with index.Vector) float64 {
	if len(with) != m.width {
		return 0
	}
	return float64(with.Dot(m.values[row*m.width:])) * float64(m.scales[row])
}

// matrices keeps the vectors of a collection's parts in memory, from the first search
// that needs them. A part never changes, so its matrix lasts as long as it does.
type matrices struct {
	mu     sync.Mutex
	byPart map[segment.Segment]*matrix
}

// of returns the matrix of each of a view's parts, and forgets all others.
func (m *matrices) of(v *view) []*matrix {
	m.mu.Lock()
	defer m.mu.Unlock()
	current, list := map[segment.Segment]*matrix{}, make([]*matrix, len(v.parts))
	for i := range v.parts {
		part := &v.parts[i]
		if list[i] = m.byPart[part.Segment]; list[i] == nil {
			list[i] = v.readMatrix(part)
		}
		current[part.Segment] = list[i]
	}
	if v.err == nil {
		m.byPart = current
	}
	return list
}

func (v *view) readMatrix(part *part) *matrix {
	rows := int(part.Count())
	m := &matrix{scales: make([]float32, rows)}
	for row := range rows {
		v.read(part.first+uint32(row), func(held stored) {
			if m.width = cmp.Or(m.width, len(held.vector)); len(m.values) == 0 {
				m.values = make([]byte, rows*m.width)
			}
			if len(held.vector) == m.width {
				copy(m.values[row*m.width:], held.vector)
				m.scales[row] = float32(1 / max(held.vector.Norm(), 1))
			}
		})
	}
	return m
}
