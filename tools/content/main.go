// Command content trains and measures the main-content classifier.
//
//	content train PAGES MODEL     fit the classifier to the labelled pages in a folder
//	content predict PAGES OUT     write cross-validated main text for the scorer, a file for each set
//	content about PAGES           score titles, authors, dates, and the prices of items
//	content tables FILE           compare tables with labelled grids
//	content docs FOLDER           classify a Sphinx site, whose markup says what is main
//	content bench PAGES           time HTML to classified blocks, beside a bare parse
package main

import (
	"errors"
	"fmt"
	"os"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "content:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	switch {
	case len(args) == 3 && args[0] == "train":
		return writeModel(args[1], args[2])
	case len(args) == 3 && args[0] == "predict":
		return crossValidate(args[1], args[2])
	case len(args) == 2 && args[0] == "about":
		return checkAbout(args[1])
	case len(args) == 2 && args[0] == "tables":
		return checkTables(args[1])
	case len(args) == 2 && args[0] == "docs":
		return checkDocs(args[1])
	case len(args) == 2 && args[0] == "bench":
		return bench(args[1])
	}
	return errors.New("usage: content train PAGES MODEL | predict PAGES OUT | about PAGES | tables FILE | docs FOLDER | bench PAGES")
}

func writeModel(dir, path string) error {
	samples, err := loadSamples(dir)
	if err != nil {
		return err
	}
	model, err := train(samples).MarshalBinary()
	if err != nil {
		return err
	}
	fmt.Printf("%s: %d bytes, from %d pages\n", path, len(model), len(samples))
	return os.WriteFile(path, model, 0o644)
}

// must takes the result of a call that fails only when its context ends, as none here does.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
