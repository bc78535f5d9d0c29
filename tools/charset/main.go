// Command charset checks charset.Decode against documents whose encoding is known.
package main

import (
	"fmt"
	"log"
	"os"
	"strings"

	"semantic-browser/internal/text/charset"
	"semantic-browser/tools/corpus"
)

type row struct {
	ID       string `json:"id"`
	HTML     []byte `json:"html_base64"`
	Encoding string `json:"encoding"`
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: charset CHARSETS.jsonl")
	}
	rows, err := corpus.Read[row](os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	agreed := 0
	for _, row := range rows {
		if _, got := charset.Decode(row.HTML, "text/html"); strings.EqualFold(got.Name, row.Encoding) {
			agreed++
		} else {
			fmt.Printf("%s: got %s, want %s\n", row.ID, got.Name, row.Encoding)
		}
	}
	fmt.Printf("charsets: %d of %d agree\n", agreed, len(rows))
	if agreed < len(rows) {
		os.Exit(1)
	}
}
