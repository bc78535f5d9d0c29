package tokenizer

import "errors"

// template lays out a model's input: its special tokens, and the texts between them.
type template []templatePart

type templatePart struct {
	text    string // "A" or "B", or empty for special tokens
	special []int32
	typeID  int32
}

// room returns how many tokens of text fit in an input of limit tokens.
func (t template) room(limit int) int {
	for _, part := range t {
		limit -= len(part.special)
	}
	return max(limit, 0)
}

func (t template) fill(a, b []int32) Encoding {
	var e Encoding
	for _, part := range t {
		ids := part.special
		switch part.text {
		case "A":
			ids = a
		case "B":
			ids = b
		}
		e.IDs = append(e.IDs, ids...)
		for range ids {
			e.Types = append(e.Types, part.typeID)
		}
	}
	return e
}

type postProcessorSpec struct {
	Type          string             `json:"type"`
	Single        []templatePartSpec `json:"single"`
	Pair          []templatePartSpec `json:"pair"`
	SpecialTokens map[string]struct {
		IDs []int32 `json:"ids"`
	} `json:"special_tokens"`
	// Start and Separator are each a token's text and id.
	Start     [2]any `json:"cls"`
	Separator [2]any `json:"sep"`
}

// templatePartSpec has one key: Sequence or SpecialToken.
type templatePartSpec map[string]struct {
	ID     string `json:"id"`
	TypeID int32  `json:"type_id"`
}

func (s *postProcessorSpec) build() (single, pair template, err error) {
	if s == nil {
		return nil, nil, errors.New("it has no post_processor")
	}
	switch s.Type {
	case "TemplateProcessing":
		return s.template(s.Single), s.template(s.Pair), nil
	case "RobertaProcessing":
		start, separator := specialPart(s.Start), specialPart(s.Separator)
		a, b := templatePart{text: "A"}, templatePart{text: "B"}
		return template{start, a, separator}, template{start, a, separator, separator, b, separator}, nil
	}
	return nil, nil, unsupported("post-processor", s.Type)
}

func specialPart(token [2]any) templatePart {
	id, _ := token[1].(float64)
	return templatePart{special: []int32{int32(id)}}
}

func (s *postProcessorSpec) template(parts []templatePartSpec) (t template) {
	for _, part := range parts {
		if sequence, ok := part["Sequence"]; ok {
			t = append(t, templatePart{text: sequence.ID, typeID: sequence.TypeID})
			continue
		}
		token := part["SpecialToken"]
		t = append(t, templatePart{special: s.SpecialTokens[token.ID].IDs, typeID: token.TypeID})
	}
	return t
}
