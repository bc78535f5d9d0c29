package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"semantic-browser/internal/model/encoder"
	"semantic-browser/internal/text"
)

// maxTextBytes bounds the tokenizer's work, at many times what 512 tokens take.
const maxTextBytes = 32 << 10

// recipe is how Sentence Transformers makes a vector with a model.
type recipe struct {
	pooling   encoder.Pooling
	maxTokens int
	lowercase bool
	prompts   prompts
}

func loadEmbedder(ctx context.Context, s source) (*embedder, error) {
	n, err := s.load()
	if err != nil {
		return nil, err
	}
	if n.encoder.Classes() > 0 {
		return nil, s.fault(weightsFile, errors.New("it is a classifier or a reranker, which gives no vectors"))
	}
	r, err := readRecipe(s, n.encoder.MaxTokens)
	if err != nil {
		return nil, err
	}
	checksums, err := s.checksums()
	if err != nil {
		return nil, err
	}
	e := &embedder{name: filepath.Base(s.name), id: identify(checksums, r), prompts: r.prompts}
	e.encode = func(ctx context.Context, texts []string) ([][]float32, error) { return n.embed(ctx, texts, r) }
	if err := e.calibrate(ctx); err != nil {
		return nil, fmt.Errorf("the model %s cannot be used: %w", s.name, err)
	}
	return e, nil
}

func (n network) embed(ctx context.Context, texts []string, r recipe) ([][]float32, error) {
	vectors := make([][]float32, len(texts))
	for i, input := range texts {
		input = strings.TrimSpace(text.Clip(input, maxTextBytes))
		if r.lowercase {
			input = strings.ToLower(input)
		}
		vectors[i] = make([]float32, n.encoder.Width)
		if err := n.encoder.Embed(ctx, vectors[i], n.tokenizer.Encode(input, r.maxTokens), r.pooling); err != nil {
			return nil, err
		}
	}
	return vectors, nil
}

func readRecipe(s source, maxTokens int) (recipe, error) {
	var (
		length struct {
			MaxTokens int  `json:"max_seq_length"`
			Lowercase bool `json:"do_lower_case"`
		}
		declared struct {
			Prompts struct{ Query, Passage, Document string }
		}
	)
	pooling, err := readPooling(s)
	err = cmp.Or(err, checkModules(s), s.readOptional(lengthFile, &length), s.readOptional(promptsFile, &declared))
	if length.MaxTokens > 0 {
		maxTokens = min(maxTokens, length.MaxTokens)
	}
	p := declared.Prompts
	return recipe{
		pooling: pooling, maxTokens: maxTokens, lowercase: length.Lowercase,
		prompts: cmp.Or(prompts{p.Query, cmp.Or(p.Document, p.Passage)}, promptsByName(s.name)),
	}, err
}

// readPooling reads both forms of the file: a flag for each mode, or one mode's name.
func readPooling(s source) (encoder.Pooling, error) {
	var settings map[string]any
	if err := s.readOptional(poolingFile, &settings); err != nil {
		return 0, err
	}
	var modes []string
	for name, value := range settings {
		if name == "pooling_mode" {
			modes = append(modes, fmt.Sprint(value))
		} else if mode, ok := strings.CutPrefix(name, "pooling_mode_"); ok && value == true {
			modes = append(modes, mode)
		}
	}
	slices.Sort(modes)
	switch mode := strings.Join(modes, " and "); mode {
	case "", "mean", "mean_tokens":
		return encoder.Mean, nil
	case "cls", "cls_token":
		return encoder.FirstToken, nil
	default:
		return 0, s.fault(poolingFile, fmt.Errorf("pooling by %s is not supported, only by mean or cls", mode))
	}
}

// checkModules refuses a model with a further step, without which its vectors would be wrong.
func checkModules(s source) error {
	var modules []struct{ Type string }
	if err := s.readOptional(modulesFile, &modules); err != nil {
		return err
	}
	for _, module := range modules {
		if !slices.Contains([]string{".Transformer", ".Pooling", ".Normalize"}, path.Ext(module.Type)) {
			return s.fault(modulesFile, fmt.Errorf("the module %s is not supported", module.Type))
		}
	}
	return nil
}

// checksums tell models apart, whatever their names. CRC-32C does so at the speed of reading.
func (s source) checksums() ([]uint32, error) {
	var sums []uint32
	for _, file := range requiredFiles {
		sum := crc32.New(crc32.MakeTable(crc32.Castagnoli))
		if _, err := copyFile(sum, s.path(file)); err != nil {
			return nil, s.fault(file, err)
		}
		sums = append(sums, sum.Sum32())
	}
	return sums, nil
}

func copyFile(dst io.Writer, path string) (int64, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	return io.Copy(dst, file)
}
