package model

const (
	// DefaultEmbedder is the embedder unless Options choose another. It knows English.
	DefaultEmbedder = "sentence-transformers/all-MiniLM-L6-v2"
	defaultReranker = "cross-encoder/ms-marco-MiniLM-L6-v2"
)
