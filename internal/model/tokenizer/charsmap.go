package tokenizer

import (
	"bytes"
	"encoding/binary"
	"errors"
	"strings"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// charsmap is SentencePiece's table of replacements: a double-array trie in
// the format of darts-clone, whose values point at strings that end in a zero.
type charsmap struct {
	trie         []trieUnit
	replacements []byte
}

type trieUnit uint32

func (u trieUnit) hasLeaf() bool  { return u>>8&1 == 1 }
func (u trieUnit) value() int     { return int(u &^ (1 << 31)) }
func (u trieUnit) label() uint32  { return uint32(u & (1<<31 | 0xFF)) }
func (u trieUnit) offset() uint32 { return uint32(u >> 10 << (u & (1 << 9) >> 6)) }

func newCharsmap(data []byte) (normalizer, error) {
	const unitSize = 4
	if len(data) < unitSize || uint64(binary.LittleEndian.Uint32(data)) > uint64(len(data)-unitSize) {
		return nil, errors.New("its precompiled_charsmap is cut short")
	}
	size, data := binary.LittleEndian.Uint32(data), data[unitSize:]
	c := charsmap{trie: make([]trieUnit, size/unitSize), replacements: data[size:]}
	for i := range c.trie {
		c.trie[i] = trieUnit(binary.LittleEndian.Uint32(data[i*unitSize:]))
	}
	return c.normalize, nil
}

// normalize does as the reference does: it looks up a short grapheme whole, and any other by its characters.
func (c charsmap) normalize(text string) string {
	const maxGraphemeBytes = 5
	out := make([]byte, 0, len(text))
	for clusters := graphemes.FromString(text); clusters.Next(); {
		grapheme := clusters.Value()
		if replacement, ok := c.lookUp(grapheme); ok && len(grapheme) <= maxGraphemeBytes {
			out = append(out, replacement...)
			continue
		}
		for character := range strings.SplitSeq(grapheme, "") {
			if replacement, ok := c.lookUp(character); ok {
				out = append(out, replacement...)
			} else {
				out = append(out, character...)
			}
		}
	}
	return strings.ToValidUTF8(string(out), "\uFFFD") // a damaged table may point into a character
}

// lookUp returns the replacement of the shortest prefix of key that has one.
func (c charsmap) lookUp(key string) ([]byte, bool) {
	at := c.unit(0).offset()
	for _, b := range []byte(key) {
		at ^= uint32(b)
		unit := c.unit(at)
		if b == 0 || unit.label() != uint32(b) {
			break
		}
		at ^= unit.offset()
		if unit.hasLeaf() {
			start := min(c.unit(at).value(), len(c.replacements))
			replacement, _, _ := bytes.Cut(c.replacements[start:], []byte{0})
			return replacement, true
		}
	}
	return nil, false
}

func (c charsmap) unit(at uint32) trieUnit {
	if int(at) >= len(c.trie) {
		return 0
	}
	return c.trie[at]
}
