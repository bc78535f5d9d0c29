// Command surface checks the surface package against shared data: the schema
// vectors, and the Surface that it derives from each of a set of real pages.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"path/filepath"
	"slices"
	"strings"
)

func main() {
	data := flag.String("data", "../shared/data", "the folder that holds surface/ and pages/")
	show := flag.String("show", "", "print the digest of the page with this id, and check nothing")
	flag.Parse()
	log.SetFlags(0)

	pages, err := filepath.Glob(filepath.Join(*data, "pages", "*.jsonl.gz"))
	// These hold labels for the pages of another file, and no HTML.
	pages = slices.DeleteFunc(pages, func(path string) bool { return strings.HasSuffix(path, "-metadata.jsonl.gz") })
	switch {
	case err != nil || len(pages) == 0:
		err = fmt.Errorf("%s holds no pages/*.jsonl.gz: give the shared data with -data", *data)
	case *show != "":
		err = showPage(pages, *show)
	default:
		err = errors.Join(checkVectors(filepath.Join(*data, "surface", "vectors.jsonl")), checkPages(pages))
	}
	if err != nil {
		log.Fatal(err)
	}
}
