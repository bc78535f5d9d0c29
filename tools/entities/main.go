// Command entities lends the service's own tokeniser, features and tagger to
// the Python scripts beside it. It answers each line of JSON on standard input
// with one on standard output.
//
//	entities tokens     "text" → [[start, end], …], in code points
//	entities features   "word" → {"folded", "key", "shape", "pieces"}
package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"semantic-browser/internal/analyze/entities/token"
)

var commands = map[string]func(text string) any{
	"tokens":   tokens,
	"features": features,
}

func main() {
	if len(os.Args) != 2 || commands[os.Args[1]] == nil {
		fmt.Fprintln(os.Stderr, "usage: entities tokens|features < lines.jsonl")
		os.Exit(2)
	}
	if err := answer(os.Stdin, os.Stdout, commands[os.Args[1]]); err != nil {
		fmt.Fprintln(os.Stderr, "entities:", err)
		os.Exit(1)
	}
}

func answer(in io.Reader, out io.Writer, command func(string) any) error {
	buffered := bufio.NewWriter(out)
	decoder, encoder := json.NewDecoder(in), json.NewEncoder(buffered)
	for {
		var text string
		if err := decoder.Decode(&text); errors.Is(err, io.EOF) {
			return buffered.Flush()
		} else if err != nil {
			return fmt.Errorf("read a JSON string: %w", err)
		}
		if err := encoder.Encode(command(text)); err != nil {
			return fmt.Errorf("write: %w", err)
		}
	}
}

func tokens(text string) any {
	spans, bytes, points := [][2]int{}, 0, 0
	for _, t := range token.Split(text) {
		start := points + utf8.RuneCountInString(text[bytes:t.Start])
		bytes, points = t.End, start+utf8.RuneCountInString(t.In(text))
		spans = append(spans, [2]int{start, points})
	}
	return spans
}

func features(word string) any {
	folded := token.Fold(word)
	return map[string]any{"folded": folded, "key": token.Key(folded), "shape": token.Shape(word), "pieces": token.Pieces(folded)}
}
