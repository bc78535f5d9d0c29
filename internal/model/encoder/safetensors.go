package encoder

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
)

// maxHeaderBytes is the format's own limit.
const maxHeaderBytes = 100_000_000

// safetensors is a file of named arrays, which are read when they are asked for.
type safetensors struct {
	data   *io.SectionReader
	arrays map[string]arrayHeader
}

type arrayHeader struct {
	Type    string   `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`
}

func openSafetensors(file *io.SectionReader) (*safetensors, error) {
	var size uint64
	if err := binary.Read(io.NewSectionReader(file, 0, 8), binary.LittleEndian, &size); err != nil {
		return nil, fmt.Errorf("it is not a safetensors file: %w", err)
	}
	if size > min(maxHeaderBytes, uint64(file.Size()-8)) {
		return nil, errors.New("it is not a safetensors file; is it a Git LFS pointer?")
	}
	start := 8 + int64(size)
	s := &safetensors{data: io.NewSectionReader(file, start, file.Size()-start)}
	if err := json.NewDecoder(io.NewSectionReader(file, 8, int64(size))).Decode(&s.arrays); err != nil {
		return nil, fmt.Errorf("it is not a safetensors file: %w", err)
	}
	return s, nil
}

// array is an array of floating-point numbers that is still in its file.
type array struct {
	data   io.ReaderAt
	format numberFormat
	length int
}

// array finds an array, and checks that it has this shape and lies within the file.
func (s *safetensors) array(name string, shape ...int) (array, error) {
	header, ok := s.arrays[name]
	if !ok {
		return array{}, fmt.Errorf("it lacks %s", name)
	}
	format, ok := numberFormats[header.Type]
	if !ok {
		return array{}, fmt.Errorf("%s holds %s numbers, which are not supported", name, header.Type)
	}
	if !slices.Equal(header.Shape, shape) {
		return array{}, fmt.Errorf("%s has the shape %v, where config.json asks for %v", name, header.Shape, shape)
	}
	size := int64(format.size)
	for _, length := range shape {
		size *= int64(length)
	}
	start, end := header.Offsets[0], header.Offsets[1]
	if start < 0 || end < start || end > s.data.Size() || end-start != size {
		return array{}, fmt.Errorf("it is cut short or damaged at %s", name)
	}
	return array{io.NewSectionReader(s.data, start, size), format, int(size) / format.size}, nil
}

// read fills dst with the values from first on. It grows and uses the scratch buffer.
func (a array) read(dst []float32, first int, scratch *[]byte) error {
	size := len(dst) * a.format.size
	*scratch = slices.Grow((*scratch)[:0], size)[:size]
	if _, err := a.data.ReadAt(*scratch, int64(first)*int64(a.format.size)); err != nil {
		return fmt.Errorf("read the model's weights: %w", err)
	}
	a.format.decode(dst, *scratch)
	return nil
}

type numberFormat struct {
	size   int
	decode func(dst []float32, src []byte)
}

var numberFormats = map[string]numberFormat{
	"F32": {4, func(dst []float32, src []byte) {
		for i := range dst {
			dst[i] = math.Float32frombits(binary.LittleEndian.Uint32(src[4*i:]))
		}
	}},
	"BF16": {2, func(dst []float32, src []byte) {
		for i := range dst {
			dst[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(src[2*i:])) << 16)
		}
	}},
	"F16": {2, func(dst []float32, src []byte) {
		for i := range dst {
			bits := uint32(binary.LittleEndian.Uint16(src[2*i:]))
			// The product moves the exponent from a bias of 15 to one of 127, for subnormal numbers too.
			dst[i] = math.Float32frombits(bits&0x8000<<16|bits&0x7FFF<<13) * 0x1p112
		}
	}},
}
