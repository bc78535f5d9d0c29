// Package folder writes a site as one Markdown file for each page, and an
// llms.txt that lists them, as llmstxt.org describes it.
package folder

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"

	"semantic-browser/internal/crawl"
	"semantic-browser/internal/crawl/scope"
	"semantic-browser/internal/page"
	"semantic-browser/internal/read/markdown"
)

const listName = "llms.txt"

// Folder takes the pages of one crawl. It writes nothing outside its folder, not even through a link.
type Folder struct {
	root  *os.Root
	start *url.URL
	// taken holds the names in lower case, since some systems tell no case apart.
	taken map[string]bool
	// The list is made with the first page, so that a crawl that fails leaves the last one's.
	listFile *os.File
	list     *bufio.Writer
}

// Open makes a folder, if need be, for the crawl that starts at an address.
func Open(dir, start string) (*Folder, error) {
	address, err := page.ParseURL(page.NormalizeURL(start))
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	return &Folder{root: root, start: address, taken: map[string]bool{}}, err
}

// Add writes a page, and lists it.
func (f *Folder) Add(document crawl.Document) error {
	names, err := f.namesOf(document.URL)
	if err != nil {
		return err
	}
	name := f.choose(names, document.URL)
	f.taken[strings.ToLower(name)] = true
	if err := f.root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	text := opening(document.URL) + field("title", document.Title) + field("snapshotId", document.SnapshotID) +
		"---\n\n" + strings.TrimRight(document.Markdown, "\n") + "\n"
	if err := f.root.WriteFile(name, []byte(text), 0o644); err != nil {
		return err
	}
	if f.list == nil {
		if f.listFile, err = f.root.Create(listName); err != nil {
			return err
		}
		f.list = bufio.NewWriter(f.listFile)
		fmt.Fprintf(f.list, "# %s\n\n> The pages of %s as Markdown.\n\n## Pages\n\n",
			markdown.Escape(cmp.Or(document.Title, f.start.Host)), markdown.Escape(f.start.Host))
	}
	_, err = fmt.Fprintf(f.list, "- [%s](%s): <%s>\n", markdown.Escape(cmp.Or(document.Title, name)), name, page.PublicURL(document.URL))
	return err
}

// choose keeps a page in the file that it had, whatever the order of this crawl. A new
// page gets its plain name unless another page, or a file of the user's, has that.
func (f *Folder) choose(names []string, address string) string {
	if own := slices.IndexFunc(names, func(name string) bool { return f.holds(name, address) }); own >= 0 {
		return names[own]
	}
	if _, err := f.root.Lstat(names[0]); err != nil && !f.taken[strings.ToLower(names[0])] {
		return names[0]
	}
	return names[len(names)-1]
}

// holds reports whether a file was written for a page. Git may have changed its line ends since.
func (f *Folder) holds(name, address string) bool {
	text, err := f.root.ReadFile(name)
	return err == nil && strings.HasPrefix(strings.Replace(string(text), "\r\n", "\n", 2), opening(address))
}

// Remove deletes the file that an earlier crawl wrote for a page, and no other of that name.
func (f *Folder) Remove(address string) error {
	names, err := f.namesOf(address)
	for _, name := range names {
		if f.holds(name, address) {
			err = errors.Join(err, f.root.Remove(name))
		}
	}
	return err
}

// Len returns the number of pages that were added.
func (f *Folder) Len() int { return len(f.taken) }

// Close completes the list.
func (f *Folder) Close() (err error) {
	if f.list != nil {
		err = errors.Join(f.list.Flush(), f.listFile.Close())
	}
	return errors.Join(err, f.root.Close())
}

func (f *Folder) namesOf(address string) ([]string, error) {
	parsed, err := page.ParseURL(address)
	if err != nil {
		return nil, err
	}
	return namesOf(parsed, scope.Site(f.start)), nil
}

// opening is how a page's front matter starts.
func opening(address string) string { return "---\n" + field("url", address) }

// field writes a line of YAML, which takes JSON's strings.
func field(name, value string) string {
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // A string always encodes.
	return name + ": " + line.String()
}
