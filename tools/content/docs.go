package main

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"semantic-browser/internal/analyze/content"
	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
)

// checkDocs reports how many blocks of each kind are main on a Sphinx site,
// inside and outside the element that the theme marks as main.
func checkDocs(dir string) error {
	blocks, kept := map[string]int{}, map[string]int{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, err error) error {
		// The generated indexes are nothing but links, and would outnumber the rest.
		if isIndex, _ := filepath.Match("genindex*", path); err != nil || isIndex || filepath.Ext(path) != ".html" {
			return err
		}
		source, err := os.ReadFile(filepath.Join(dir, path))
		if err != nil {
			return err
		}
		doc, err := segment.Parse(context.Background(), string(source), "http://docs.localhost/"+path)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		_ = content.Classify(context.Background(), doc) // It fails only when its context ends.
		for i, block := range doc.Blocks {
			kind := "outside the body"
			if inBody(doc, doc.Origins[i].Container) {
				kind = cmp.Or(string(block.Role), string(block.Kind))
				if block.Kind != page.KindParagraph {
					kind = string(block.Kind)
				}
			}
			if blocks[kind]++; block.IsMain() {
				kept[kind]++
			}
		}
		return nil
	})
	for _, kind := range slices.Sorted(maps.Keys(blocks)) {
		fmt.Printf("%-17s %6d blocks, %5.1f%% main\n", kind, blocks[kind], 100*float64(kept[kind])/float64(blocks[kind]))
	}
	return err
}

func inBody(doc *segment.Document, element int32) bool {
	for ; element >= 0; element = doc.Elements[element].Parent {
		if segment.Attr(doc.Elements[element].Node, "role") == "main" {
			return true
		}
	}
	return false
}
