// Command load measures what bounds the server's work: the reuse of an analysis,
// peak memory under large pages, and how soon work stops when its caller has gone.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"strings"

	"semantic-browser/bench/harness"
)

var (
	binary = flag.String("binary", "bin/semantic-browser", "the server")
	limit  = flag.Int("limit", 1024, "SB_MEMORY_LIMIT, in MiB")
)

type object = map[string]any

func main() {
	log.SetFlags(0)
	flag.Parse()
	fmt.Print("| Load | Result |\n| --- | --- |\n")
	for _, load := range []struct {
		name string
		run  func(*harness.Server) (string, error)
	}{
		{"Paging through a page of 2 MB", paging},
		{"24 posted pages of 11 MB at once", posted(24, 11_000_000)},
		{"8 fetched pages of 33 MB at once", fetched(8, 33_000_000)},
		{"200 quote checks on 4 pages of 11 MB at once", quoteChecks},
		{"8 posted pages of 300 KB at once, the usual load", posted(8, 300_000)},
		{"80 of them, ten times that", posted(80, 300_000)},
		{"The caller of a deep analysis of 11 MB hangs up", hangUp},
	} {
		server, err := harness.StartServer(*binary, fmt.Sprintf("SB_MEMORY_LIMIT=%dMiB", *limit))
		if err != nil {
			log.Fatal(err)
		}
		result, err := load.run(server)
		if err := errors.Join(err, server.Close()); err != nil {
			log.Fatalf("%s: %v", load.name, err)
		}
		fmt.Printf("| %s | %s |\n", load.name, result)
	}
}

// report is a page of about so many bytes, of sections with prose and a table. Each number gives another.
func report(number, size int) string {
	var page strings.Builder
	fmt.Fprintf(&page, `<!doctype html><html lang="en"><title>Report %d</title><main><h1>Report %[1]d</h1>`, number)
	for i := 0; page.Len() < size; i++ {
		fmt.Fprintf(&page, `<h2>Gauge %d</h2><p>The river at gauge %[1]d rose by %d millimetres in March, said the Harbour Office in Bergen.
<p>Its keepers read it twice a day, and send <a href="/gauges/%[1]d">their figures</a> to the <b>regional archive</b> each month.
<table><tr><th>Month<th>Level<tr><td>March<td>%[2]d<tr><td>April<td>%[1]d</table>`, i, number+i%97)
	}
	return page.String()
}

// prose is a page of long paragraphs, since a report of the largest size would have too many blocks.
func prose(number, size int) string {
	paragraph := "<p>" + strings.Repeat(fmt.Sprintf("The river at gauge %d rose again in <b>March</b>, said its keepers. ", number), 10)
	return `<!doctype html><html lang="en"><title>Notes</title><main>` + strings.Repeat(paragraph, size/len(paragraph))
}
