// Command web scores entities, claims and summaries on the test sites of tools/web/labels, beside a released program.
//
//	web PAGES RELEASE
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"semantic-browser/internal/page"
	"semantic-browser/tools/web/labels"
)

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: web PAGES RELEASE")
		os.Exit(2)
	}
	if err := run(os.Args[1], os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, "web:", err)
		os.Exit(1)
	}
}

func run(pages, release string) error {
	released, ours := scores{}, scores{}
	err := labels.Each(pages, labels.Test, func(p *labels.Page) error {
		then, err := analysisBy(release, p)
		if err != nil {
			return fmt.Errorf("page %s: %w", p.ID, err)
		}
		now, err := labels.Analyzer.Finish(context.Background(), p.Structure, page.ModeDeep)
		if err != nil {
			return err
		}
		released.add(p, then)
		ours.add(p, now)
		ours.addIDs(p, then.Semantics.Entities, now.Semantics.Entities)
		return nil
	})
	if err != nil {
		return err
	}
	fmt.Printf("%-58s %22s %22s\n", "Model-labelled test pages", "Release", "Ours")
	for _, measure := range slices.Sorted(maps.Keys(ours)) {
		fmt.Printf("%-58s %22s %22s\n", measure, released[measure], ours[measure])
	}
	return nil
}

// analysisBy has a released program read a page, and keeps its answer beside it.
func analysisBy(program string, p *labels.Page) (*page.Analysis, error) {
	kept := filepath.Join(filepath.Dir(program), p.Text)
	output, err := os.ReadFile(kept + ".json")
	if err != nil {
		// The mark overrides whatever charset the page declares.
		if err := os.WriteFile(kept+".html", []byte("\ufeff"+p.Structure.Snapshot.Rendered.HTML), 0o600); err != nil {
			return nil, err
		}
		defer os.Remove(kept + ".html")
		if output, err = exec.Command(program, "read", "--json", "--mode", "deep", kept+".html").Output(); err != nil {
			return nil, err
		}
		if err := os.WriteFile(kept+".json", output, 0o600); err != nil {
			return nil, err
		}
	}
	var reply struct{ Analysis *page.Analysis }
	err = json.Unmarshal(output, &reply)
	return reply.Analysis, err
}
