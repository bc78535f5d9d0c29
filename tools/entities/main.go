// Command entities lends the service's own tokeniser, features and tagger to
// the Python scripts beside it. It answers each line of JSON on standard input
// with one on standard output.
//
//	entities tokens     "text" → [[start, end], …], in code points
//	entities features   "word" → {"folded", "key", "shape", "pieces"}
//	entities tag        "text" → the number of names that the tagger marks
//	entities find       "text" → [{"start", "end", "type"}, …], as the service reports them
//	entities profiles   "text" → its names, as the reviser gets them
//
// `entities lessons PAGES` writes the same for the labelled names of real pages.
package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"semantic-browser/internal/analyze/entities"
	"semantic-browser/internal/analyze/entities/tagger"
	"semantic-browser/internal/analyze/entities/token"
	"semantic-browser/internal/page"
)

var commands = map[string]func(text string) any{
	"tokens":   tokens,
	"features": features,
	"tag":      func(text string) any { return len(tagger.Tag(context.Background(), text, token.Split(text))) },
	"find":     find,
	"profiles": profiles,
}

func main() {
	err := errors.New("usage: entities tokens|features|tag|find|profiles < lines.jsonl, or entities lessons PAGES")
	switch args := os.Args[1:]; {
	case len(args) == 1 && commands[args[0]] != nil:
		err = answer(os.Stdin, os.Stdout, commands[args[0]])
	case len(args) == 2 && args[0] == "lessons":
		err = writeLessons(args[1], os.Stdout)
	}
	if err != nil {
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

// paragraphs is an English page with a paragraph for each part of a text that ¶ marks off.
func paragraphs(text string) entities.Input {
	in, start := entities.Input{Language: "en"}, 0
	for part := range strings.SplitSeq(text, "¶") {
		end := start + utf8.RuneCountInString(part)
		in.Blocks, start = append(in.Blocks, page.Block{Kind: page.KindParagraph, Text: part, Span: page.Span{start, end}}), end+1
	}
	return in
}

func find(text string) any {
	found, _, _ := entities.Extract(context.Background(), paragraphs(text))
	mentions := []map[string]any{}
	for _, entity := range found {
		for _, m := range entity.Mentions {
			mentions = append(mentions, map[string]any{"start": m.Span.Start(), "end": m.Span.End(), "type": entity.Type})
		}
	}
	return mentions
}
