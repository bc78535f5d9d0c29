package encoder

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func fileOf(format, size string, data ...byte) []byte {
	header := `{"__metadata__":{"format":"pt"},"w":{"dtype":"` + format + `","shape":[2],"data_offsets":[0,` + size + `]}}`
	return slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), []byte(header), data)
}

func readTwo(file []byte) ([]float32, error) {
	s, err := openSafetensors(io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file))))
	if err != nil {
		return nil, err
	}
	a, err := s.array("w", 2)
	if err != nil {
		return nil, err
	}
	values := make([]float32, 2)
	return values, a.read(values, 0, new([]byte))
}

var oneAndMinusTwo = [][]byte{
	fileOf("F32", "8", 0, 0, 0x80, 0x3F, 0, 0, 0, 0xC0),
	fileOf("BF16", "4", 0x80, 0x3F, 0, 0xC0),
	fileOf("F16", "4", 0, 0x3C, 0, 0xC0),
}

func TestEachNumberFormatReadsAlike(t *testing.T) {
	for _, file := range oneAndMinusTwo {
		values, err := readTwo(file)
		require.NoError(t, err)
		assert.Equal(t, []float32{1, -2}, values)

		_, err = readTwo(file[:len(file)-1])
		assert.ErrorContains(t, err, "cut short")
	}
}

func FuzzSafetensors(f *testing.F) {
	for _, file := range oneAndMinusTwo {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		if values, err := readTwo(file); err == nil {
			assert.Len(t, values, 2)
		}
	})
}
