package tokenizer

import (
	"errors"
	"strings"
)

// preTokenizer cuts normalized text into words, none of them empty.
type preTokenizer func(text string, emit func(word string))

type preTokenizerSpec struct {
	Type           string              `json:"type"`
	PreTokenizers  []*preTokenizerSpec `json:"pretokenizers"`
	Replacement    string              `json:"replacement"`
	AddPrefixSpace *bool               `json:"add_prefix_space"`
	PrependScheme  string              `json:"prepend_scheme"`
	Split          *bool               `json:"split"`
}

func (s *preTokenizerSpec) build() (preTokenizer, error) {
	if s == nil {
		return keepWhole, nil
	}
	switch s.Type {
	case "BertPreTokenizer":
		return splitBERT, nil
	case "WhitespaceSplit":
		return splitFields, nil
	case "Metaspace":
		return s.metaspace()
	case "Sequence":
		return s.sequence()
	}
	return nil, unsupported("pre-tokenizer", s.Type)
}

func keepWhole(text string, emit func(word string)) { emit(text) }

func splitFields(text string, emit func(word string)) {
	for field := range strings.FieldsSeq(text) {
		emit(field)
	}
}

// metaspace is SentencePiece's rule: a space becomes a visible mark, which starts a word.
func (s *preTokenizerSpec) metaspace() (preTokenizer, error) {
	mark := s.Replacement
	if mark == "" {
		return nil, errors.New("its Metaspace has no replacement")
	}
	if s.PrependScheme == "first" {
		return nil, unsupported("prepend scheme", s.PrependScheme)
	}
	prepend := s.PrependScheme != "never" && trueIfAbsent(s.AddPrefixSpace)
	return func(text string, emit func(word string)) {
		text = strings.ReplaceAll(text, " ", mark)
		if prepend && !strings.HasPrefix(text, mark) {
			text = mark + text
		}
		for trueIfAbsent(s.Split) {
			next := strings.Index(text[1:], mark) + 1
			if next == 0 {
				break
			}
			emit(text[:next])
			text = text[next:]
		}
		emit(text)
	}, nil
}

func trueIfAbsent(option *bool) bool { return option == nil || *option }

func (s *preTokenizerSpec) sequence() (preTokenizer, error) {
	all := preTokenizer(keepWhole)
	for _, spec := range s.PreTokenizers {
		next, err := spec.build()
		if err != nil {
			return nil, err
		}
		earlier := all
		all = func(text string, emit func(word string)) {
			earlier(text, func(word string) { next(word, emit) })
		}
	}
	return all, nil
}
