package rank

import "slices"

// Weights say what each kind of evidence is worth in a fused ranking.
type Weights struct {
	// Meaning is the share of meaning in a score. Words have the rest.
	Meaning float64
	// Multilingual stands in for it with a model of many languages, which is weaker in each. It was chosen on XQuAD.
	Multilingual float64
	// Rerank is what a hit gains for each unit of a reranker's log-odds.
	Rerank float64
	// Block is the share of a block's own words beside its passage's.
	Block float64
	// Subject is what naming a hit's term is worth beside holding the words.
	Subject float64
	// Range and Strict are shares of the way from the floor to a cosine of 1: see Closeness and StrictFloor.
	Range, Strict float64
}

// Fitted are the weights that `make eval-search` chooses by cross-validation.
var Fitted = Weights{Meaning: 0.6, Multilingual: 0.4, Rerank: 0.05, Block: 0.2, Subject: 1.5, Range: 0.25, Strict: 0.2}

// RerankDepth is how many hits a reranker reads.
const RerankDepth = 10

// Evidence is what speaks for a hit. Each part lies between 0 and 1.
type Evidence struct {
	// Words is the hit's score by words, as a share of the best hit's.
	Words float64
	// Meaning is the Closeness of the hit's closest passage.
	Meaning float64
	// Subject is the share of the query that names what the hit defines.
	Subject float64
}

// Score weighs the evidence.
func (w *Weights) Score(e Evidence) float64 {
	return (1-w.Meaning)*(e.Words+w.Subject*e.Subject) + w.Meaning*e.Meaning
}

// SegmentWords blends a block's own score by words with its passage's.
func (w *Weights) SegmentWords(block, passage float64) float64 {
	return w.Block*block + (1-w.Block)*passage
}

// Closeness rescales falling cosines, so that the floor is 0 and the first is 1.
// If even the first is near the floor it stays small, or a chance likeness would outweigh words.
func (w *Weights) Closeness(cosines []float64, floor float64) (shares []float64) {
	for _, cosine := range cosines {
		if cosine > floor {
			shares = append(shares, (cosine-floor)/max(cosines[0]-floor, w.Range*(1-floor)))
		}
	}
	return shares
}

// StrictFloor is the floor for a query of which no word is known, and which may well be nonsense.
// It rises with the number of passages, up to Depth, since a chance likeness is rare among few.
func (w *Weights) StrictFloor(floor float64, passages int) float64 {
	return floor + w.Strict*(1-floor)*float64(min(passages, Depth))/Depth
}

// RerankGains turns a reranker's log-odds into what each hit gains. None loses, so they stay ahead of later hits.
func (w *Weights) RerankGains(logits []float32) []float64 {
	gains := make([]float64, len(logits))
	for i, logit := range logits {
		gains[i] = w.Rerank * float64(logit-slices.Min(logits))
	}
	return gains
}
