package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"semantic-browser/internal/crawl"
	"semantic-browser/internal/crawl/folder"
)

// writeSite writes a crawl's pages. It deletes the files of those that were pruned.
func writeSite(ctx context.Context, crawls *crawl.Manager, ended crawl.Crawl, dir string) error {
	out, err := folder.Open(dir, cmp.Or(ended.Root, ended.URL))
	if err != nil {
		return err
	}
	if err := errors.Join(fill(ctx, crawls, ended, out), out.Close()); err != nil {
		return fmt.Errorf("write the pages into %s: %w", dir, err)
	}
	fmt.Fprintf(os.Stderr, "Pages written into %s: %d.\n", dir, out.Len())
	return nil
}

// fill deletes first, so that a page that has moved may have the name that it had.
func fill(ctx context.Context, crawls *crawl.Manager, ended crawl.Crawl, out *folder.Folder) error {
	err := crawls.EachPage(ctx, ended.ID, func(p crawl.Page) error {
		if p.State != crawl.StateRemoved || ended.Pruned == 0 {
			return nil
		}
		return out.Remove(p.URL)
	})
	if err != nil {
		return err
	}
	return crawls.EachDocument(ctx, ended.ID, func(document crawl.Document) error {
		if document.Error != "" {
			fmt.Fprintf(os.Stderr, "%s was not written: %s\n", document.URL, document.Error)
			return nil
		}
		return out.Add(document)
	})
}
