package likeness

import (
	"bytes"
	"hash/maphash"
	"strings"
	"sync"
)

// mountPrefix starts the trait of an element that only its id and classes tell from others.
const mountPrefix = "mount "

var nameSeed = maphash.MakeSeed()

// Names holds the words of scripts, among which are the ids and classes that
// they could look for. It is safe for concurrent use.
type Names struct {
	mu     sync.RWMutex
	hashes map[uint64]struct{}
}

// Add reads a script.
func (n *Names) Add(script []byte) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.hashes == nil {
		n.hashes = map[uint64]struct{}{}
	}
	for line := range bytes.Lines(script) {
		// A name stands in a string. Taking the rest of the line as one errs on the safe side.
		quote := bytes.IndexAny(line, "\"'`")
		if quote < 0 || bytes.HasPrefix(bytes.TrimSpace(line), []byte("//")) {
			continue
		}
		for word := range bytes.FieldsFuncSeq(line[quote:], isBetweenNames) {
			n.hashes[maphash.Bytes(nameSeed, word)] = struct{}{}
		}
	}
}

// isBetweenNames counts digits too, as traits leave them out.
func isBetweenNames(char rune) bool {
	return char < 0x80 && char != '-' && char != '_' && (char|0x20 < 'a' || char|0x20 > 'z')
}

// mention reports whether a script could pick out a mount: by its id or a class, or by the start of one.
func (n *Names) mention(mount string) bool {
	n.mu.RLock()
	defer n.mu.RUnlock()
	start := strings.IndexAny(mount, "#.")
	if start < 0 {
		return true
	}
	for name := range strings.FieldsFuncSeq(mount[start:], isBetweenNames) {
		for end := 1; end <= len(name); end++ {
			if end < len(name) && name[end-1] != '-' && name[end-1] != '_' {
				continue
			}
			if _, ok := n.hashes[maphash.String(nameSeed, name[:end])]; ok {
				return true
			}
		}
	}
	return false
}
