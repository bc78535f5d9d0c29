package rank

import (
	"bytes"
	"encoding/binary"
	"hash/fnv"
)

const hashBytes = 4

// Sequence is a text as the hashes of its terms, in order. Storing one with
// each document costs far less than indexing positions, and serves the same ends.
type Sequence []byte

// SequenceOf returns the sequence of terms.
func SequenceOf(terms ...string) Sequence {
	sequence := make(Sequence, 0, hashBytes*len(terms))
	for _, term := range terms {
		sequence = sequence.Append(term)
	}
	return sequence
}

// Append returns s followed by term. The empty term parts texts that no phrase should span.
func (s Sequence) Append(term string) Sequence {
	return binary.LittleEndian.AppendUint32(s, hashOf(term))
}

// Len is the number of terms.
func (s Sequence) Len() int { return len(s) / hashBytes }

// Contains reports whether phrase occurs in s.
func (s Sequence) Contains(phrase Sequence) bool { return bytes.Contains(s, phrase) }

func (s Sequence) at(position int) uint32 { return binary.LittleEndian.Uint32(s[hashBytes*position:]) }

func hashOf(term string) uint32 {
	hash := fnv.New32a()
	hash.Write([]byte(term))
	return hash.Sum32()
}
