package tokenizer

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"
)

type normalizer func(string) string

type normalizerSpec struct {
	Type string `json:"type"`
	bertNormalizer
	Normalizers []*normalizerSpec `json:"normalizers"`
	Charsmap    []byte            `json:"precompiled_charsmap"`
	StripLeft   bool              `json:"strip_left"`
	StripRight  bool              `json:"strip_right"`
	Pattern     struct{ String, Regex string }
	Content     string `json:"content"`
}

func (s *normalizerSpec) build() (normalizer, error) {
	if s == nil {
		return func(text string) string { return text }, nil
	}
	switch s.Type {
	case "BertNormalizer":
		return s.normalize, nil
	case "Precompiled":
		return newCharsmap(s.Charsmap)
	case "Strip":
		return s.strip, nil
	case "Replace":
		pattern, err := regexp.Compile(cmp.Or(s.Pattern.Regex, regexp.QuoteMeta(s.Pattern.String)))
		return func(text string) string { return pattern.ReplaceAllLiteralString(text, s.Content) }, err
	case "Sequence":
		return s.sequence()
	}
	return nil, unsupported("normalizer", s.Type)
}

func (s *normalizerSpec) strip(text string) string {
	if s.StripLeft {
		text = strings.TrimLeftFunc(text, unicode.IsSpace)
	}
	if s.StripRight {
		text = strings.TrimRightFunc(text, unicode.IsSpace)
	}
	return text
}

func (s *normalizerSpec) sequence() (normalizer, error) {
	steps := make([]normalizer, len(s.Normalizers))
	for i, spec := range s.Normalizers {
		var err error
		if steps[i], err = spec.build(); err != nil {
			return nil, err
		}
	}
	return func(text string) string {
		for _, step := range steps {
			text = step(text)
		}
		return text
	}, nil
}
