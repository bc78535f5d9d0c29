// Package corpus reads the labelled data that trainers and evaluators use.
package corpus

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/klauspost/compress/gzip"
)

var (
	gzipMagic     = []byte{0x1f, 0x8b}
	byteOrderMark = []byte("\ufeff")
)

// Read decodes every record of a JSON Lines file, gzipped or not.
func Read[T any](path string) ([]T, error) {
	var records []T
	err := Each(path, func(record T) error {
		records = append(records, record)
		return nil
	})
	return records, err
}

// Each is Read for files too large to hold: it passes the records to visit
// one at a time, and stops at the first error.
func Each[T any](path string, visit func(T) error) error {
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("corpus: %w", err)
	}
	defer file.Close()

	lines := bufio.NewReader(file)
	if head, _ := lines.Peek(len(gzipMagic)); bytes.Equal(head, gzipMagic) {
		unzipped, err := gzip.NewReader(lines)
		if err != nil {
			return fmt.Errorf("corpus: %s: %w", path, err)
		}
		lines = bufio.NewReader(unzipped)
	}
	for number := 1; ; number++ {
		line, err := lines.ReadBytes('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return fmt.Errorf("corpus: %s: %w", path, err)
		}
		if line = bytes.TrimSpace(bytes.TrimPrefix(line, byteOrderMark)); len(line) > 0 {
			var record T
			if err := json.Unmarshal(line, &record); err != nil {
				return fmt.Errorf("corpus: %s:%d: %w", path, number, err)
			}
			if err := visit(record); err != nil {
				return err
			}
		}
		if err != nil {
			return nil
		}
	}
}
