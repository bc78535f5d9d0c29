package model

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"semantic-browser/internal/model/encoder"
	"semantic-browser/internal/model/tokenizer"
)

// The files of a model, as Transformers and Sentence Transformers save them.
const (
	configFile    = "config.json"
	tokenizerFile = "tokenizer.json"
	weightsFile   = "model.safetensors"
	modulesFile   = "modules.json"
	poolingFile   = "1_Pooling/config.json"
	lengthFile    = "sentence_bert_config.json"
	promptsFile   = "config_sentence_transformers.json"
)

var (
	requiredFiles = []string{configFile, tokenizerFile, weightsFile}
	// modelFiles end with the weights. Pulled in this order, a model is never found with a part missing.
	modelFiles = []string{configFile, tokenizerFile, modulesFile, poolingFile, lengthFile, promptsFile, weightsFile}
)

var hubName = regexp.MustCompile(`^(\w[\w.-]*/)?\w[\w.-]*$`)

// source is where a model's files are.
type source struct {
	name   string
	folder string
	onHub  bool // otherwise the folder is the user's own
}

// locate takes name for a folder if there is one, or if it cannot be a name on the hub.
func locate(dir, name string) source {
	_, err := os.Stat(filepath.Join(name, configFile))
	if err == nil || !hubName.MatchString(name) {
		return source{name: name, folder: name}
	}
	if !strings.Contains(name, "/") {
		name = "sentence-transformers/" + name // as that library reads a bare name
	}
	return source{name: name, folder: filepath.Join(cmp.Or(dir, DefaultDir()), filepath.FromSlash(name)), onHub: true}
}

func (s source) path(file string) string { return filepath.Join(s.folder, filepath.FromSlash(file)) }

// check says whether the model's files are there.
func (s source) check() error {
	for _, file := range requiredFiles {
		_, err := os.Stat(s.path(file))
		switch {
		case err == nil:
		case !errors.Is(err, fs.ErrNotExist):
			return s.fault(file, err)
		case s.onHub:
			return fmt.Errorf("the model %s is %w; run `semantic-browser models pull`", s.name, ErrMissing)
		default:
			return fmt.Errorf("the model %s is %w: no folder of that name holds a %s", s.name, ErrMissing, file)
		}
	}
	return nil
}

func (s source) fault(file string, err error) error {
	return fmt.Errorf("the model %s cannot be used: %s: %w", s.name, file, err)
}

// parse reads a JSON file, which an editor may have given a byte order mark.
func parse[T any](s source, file string, decode func([]byte) (T, error)) (value T, err error) {
	data, err := os.ReadFile(s.path(file))
	if err == nil {
		value, err = decode(bytes.TrimPrefix(data, []byte("\uFEFF")))
	}
	if err != nil {
		return value, s.fault(file, err)
	}
	return value, nil
}

// readOptional leaves value as it is if the model has no such file.
func (s source) readOptional(file string, value any) error {
	_, err := parse(s, file, func(data []byte) (any, error) { return nil, json.Unmarshal(data, value) })
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// network is a loaded model.
type network struct {
	tokenizer *tokenizer.Tokenizer
	encoder   *encoder.Encoder
}

func (s source) load() (n network, err error) {
	if err := s.check(); err != nil {
		return n, err
	}
	config, err := parse(s, configFile, encoder.ParseConfig)
	if err != nil {
		return n, err
	}
	if n.tokenizer, err = parse(s, tokenizerFile, tokenizer.Parse); err != nil {
		return n, err
	}
	if n.encoder, err = loadEncoder(config, s.path(weightsFile)); err != nil {
		return n, s.fault(weightsFile, err)
	}
	return n, nil
}

// loadEncoder leaves the file open for the encoder, and for the garbage collector to close with it.
func loadEncoder(config encoder.Config, path string) (*encoder.Encoder, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	e, err := encoder.Load(config, io.NewSectionReader(file, 0, size))
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return e, nil
}
