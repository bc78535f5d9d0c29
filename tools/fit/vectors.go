package fit

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"semantic-browser/internal/analyze/linear"
)

const (
	// vectorShare is the part of a blended model that comes from the word vectors.
	vectorShare = 0.5
	// vectorDecay is the strength of their L2 penalty.
	vectorDecay = 10
)

// Vectors holds a vector of length 1 for each word, by the name of its feature.
type Vectors map[string][]float64

// ReadVectors reads the word embeddings of a BERT model, whose other layers are not used.
func ReadVectors(folder string) (Vectors, error) {
	vocabulary, err := os.ReadFile(filepath.Join(folder, "vocab.txt"))
	if err != nil {
		return nil, err
	}
	rows, err := readTensor(filepath.Join(folder, "model.safetensors"), "embeddings.word_embeddings.weight")
	if err != nil {
		return nil, err
	}
	mean := make([]float64, len(rows[0]))
	for _, row := range rows {
		addScaled(mean, row, 1/float64(len(rows)))
	}
	words := Vectors{}
	for i, word := range strings.Split(string(vocabulary), "\n")[:len(rows)] {
		if strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") == "" {
			addScaled(rows[i], mean, -1)
			words["w "+word] = make([]float64, len(mean))
			addScaled(words["w "+word], rows[i], 1/math.Sqrt(dot(rows[i], rows[i])))
		}
	}
	return words, nil
}

// readTensor reads a matrix of 32-bit floats from a safetensors file.
func readTensor(path, name string) ([][]float64, error) {
	const lengthBytes, floatBytes = 8, 4
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if len(file) < lengthBytes || binary.LittleEndian.Uint64(file) > uint64(len(file)-lengthBytes) {
		return nil, fmt.Errorf("%s is not a safetensors file; delete it and run make again", path)
	}
	var tensors map[string]struct {
		Shape   []int  `json:"shape"`
		Offsets [2]int `json:"data_offsets"`
	}
	body := lengthBytes + int(binary.LittleEndian.Uint64(file))
	if err := json.Unmarshal(file[lengthBytes:body], &tensors); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	tensor := tensors[name]
	if len(tensor.Shape) != 2 || body+tensor.Offsets[0]+tensor.Shape[0]*tensor.Shape[1]*floatBytes > len(file) {
		return nil, fmt.Errorf("%s holds no whole matrix %s", path, name)
	}
	data, rows := file[body+tensor.Offsets[0]:], make([][]float64, tensor.Shape[0])
	for i := range rows {
		for range tensor.Shape[1] {
			rows[i], data = append(rows[i], float64(math.Float32frombits(binary.LittleEndian.Uint32(data)))), data[floatBytes:]
		}
	}
	return rows, nil
}

// fit learns one direction among the vectors, beside the sentence's traits. A
// word's weight is how far it points that way, so the product needs no vectors,
// and words that the examples lack get a weight too.
func (v Vectors) fit(examples []Case) linear.Model {
	names, rows := v.embed(examples)
	weights := make([]parameter, len(rows[0]))
	for i := range weights {
		weights[i] = parameter{rate: learningRate, penalty: vectorDecay / float64(len(rows))}
	}
	weights[0].penalty = 0 // the bias
	random := rand.New(rand.NewPCG(1, 2))
	for epoch := range epochs {
		for _, n := range random.Perm(len(rows)) {
			var score float64
			for i, value := range rows[n] {
				score += value * weights[i].weight
			}
			slope := examples[n].slope(score)
			for i, value := range rows[n] {
				weights[i].step(slope * value)
			}
		}
		for i := range weights {
			weights[i].average(epoch)
		}
	}
	model, direction := linear.Model{}, []float64{}
	for i, p := range weights {
		if i < len(names) {
			model[names[i]] = float32(p.mean)
		} else {
			direction = append(direction, p.mean)
		}
	}
	for word, vector := range v {
		model[word] = float32(dot(direction, vector))
	}
	return model
}

// embed turns each case into its bias and traits, which names lists, and then the sum of its words' vectors.
func (v Vectors) embed(examples []Case) (names []string, rows [][]float64) {
	names, columns := []string{linear.Bias}, map[string]int{}
	for _, e := range examples {
		for _, name := range e.Features {
			if strings.HasPrefix(name, "t ") && columns[name] == 0 {
				columns[name], names = len(names), append(names, name)
			}
		}
	}
	for _, e := range examples {
		row, share := make([]float64, len(names)+len(v["w the"])), linear.Share(len(e.Features))
		row[0] = 1
		for _, name := range e.Features {
			if column := columns[name]; column > 0 {
				row[column] = share
			}
			addScaled(row[len(names):], v[name], share)
		}
		rows = append(rows, row)
	}
	return names, rows
}

func addScaled(sum, vector []float64, scale float64) {
	for i, value := range vector {
		sum[i] += scale * value
	}
}

func dot(a, b []float64) float64 {
	var sum float64
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}
