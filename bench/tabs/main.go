// Command tabs runs one task through our MCP tools and through Playwright's, on
// the same Chromium, and then looks for what abandoned tabs leave behind.
package main

import (
	"errors"
	"flag"
	"log"

	"semantic-browser/bench/harness"
)

func main() {
	binary := flag.String("binary", "bin/semantic-browser", "the server to measure")
	peer := flag.String("playwright-mcp", "", "the folder that holds node_modules/@playwright/mcp")
	rounds := flag.Int("rounds", 5, "times that each side does the task; 0 skips it")
	tabs := flag.Int("tabs", 500, "tabs to abandon; 0 skips them")
	flag.Parse()
	if err := run(*binary, *peer, *rounds, *tabs); err != nil {
		log.Fatal(err)
	}
}

func run(binary, peer string, rounds, tabs int) (err error) {
	site, err := harness.ServeFolder(harness.PythonDocs)
	if err != nil {
		return err
	}
	defer site.Close()
	if rounds > 0 {
		err = race(binary, peer, site.URL, rounds)
	}
	if tabs > 0 {
		err = errors.Join(err, abandon(binary, site, tabs))
	}
	return err
}
