package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
	"semantic-browser/tools/corpus"
)

type labelledTable struct {
	ID, HTML string
	Grid     [][]string
}

// checkTables fails on a wrong shape. The labels leave out footnote marks and
// some asides, so cells are counted both as equal and as holding the label's words.
func checkTables(path string) error {
	return corpus.Each(path, func(want labelledTable) error {
		grid, err := gridOf(want.HTML)
		if err != nil {
			return fmt.Errorf("table %s: %w", want.ID, err)
		}
		if !slices.EqualFunc(grid, want.Grid, func(a, b []string) bool { return len(a) == len(b) }) {
			return fmt.Errorf("table %s: the shape differs from the label's", want.ID)
		}
		cells, equal, holding := 0, 0, 0
		for y, row := range want.Grid {
			for x, label := range row {
				cells++
				if grid[y][x] == squeeze(label) {
					equal++
				}
				if !slices.ContainsFunc(words(label), func(word string) bool { return !strings.Contains(strings.ToLower(grid[y][x]), word) }) {
					holding++
				}
			}
		}
		fmt.Printf("table %-11s %2d x %d as labelled; of %3d cells, %3d are equal and %3d hold the label's words\n", want.ID, len(grid), len(grid[0]), cells, equal, holding)
		return nil
	})
}

func gridOf(source string) ([][]string, error) {
	doc, err := segment.Parse(context.Background(), source, "")
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(doc.Blocks, func(block page.Block) bool { return block.Table != nil })
	if at < 0 {
		return nil, fmt.Errorf("none of %d blocks is a table", len(doc.Blocks))
	}
	table := doc.Blocks[at].Table
	header := table.HeaderRows
	if header == nil && table.Columns != nil {
		header = [][]string{table.Columns}
	}
	return slices.Concat(header, table.Rows), nil
}
