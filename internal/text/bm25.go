package text

import "math"

// BM25's customary constants (Robertson and Zaragoza, 2009).
const (
	saturation    = 1.2
	lengthPenalty = 0.75
)

// Corpus is what BM25 knows of a collection. A document's score is the sum, over
// the query's terms, of Rarity times Strength.
type Corpus struct {
	Documents  int
	MeanLength float64
}

// Rarity is the inverse document frequency of a term that so many documents hold.
func (c Corpus) Rarity(holders int) float64 {
	holders = min(holders, c.Documents)
	return math.Log(1 + (float64(c.Documents-holders)+0.5)/(float64(holders)+0.5))
}

// Strength is the worth, in units of Rarity, of a term's count in a document of some length.
func (c Corpus) Strength(count, length float64) float64 {
	return count * (saturation + 1) / (count + saturation*(1-lengthPenalty+lengthPenalty*length/max(c.MeanLength, 1)))
}
