package model

import "os"

// Entry is a model that the options choose.
type Entry struct {
	// Role is "embed", "rerank" or "support".
	Role, Name string
	// Place is the model's folder or, if it is Remote, its server.
	Place  string
	Remote bool

	source source
}

// List returns the models in use, whether they are installed or not.
func (m *Models) List() []Entry {
	local := func(role string, s source) Entry { return Entry{Role: role, Name: s.name, Place: s.folder, source: s} }
	embedder := local("embed", m.embedderSource)
	if m.IsRemote() {
		embedder = Entry{Role: "embed", Name: m.options.Embed, Remote: true}
		if server, ok := parseHTTPURL(m.options.EmbedURL); ok {
			embedder.Place = server.Host
		}
	}
	return []Entry{embedder, local("rerank", m.rerankerSource), local("support", m.judgeSource)}
}

// Verify reads all of a local model, and returns its size if it is sound.
func (e Entry) Verify() (size int64, err error) {
	if err := e.source.verify(); err != nil {
		return 0, err
	}
	for _, file := range modelFiles {
		if info, err := os.Stat(e.source.path(file)); err == nil {
			size += info.Size()
		}
	}
	return size, nil
}
