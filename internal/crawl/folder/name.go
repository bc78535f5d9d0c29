package folder

import (
	"net/url"
	"path"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"semantic-browser/internal/crawl/scope"
	"semantic-browser/internal/page"
)

const (
	extension = ".md"
	// maxPartBytes and maxPathBytes leave room under the 255 bytes of a name, and the 260 characters of a path on Windows.
	maxPartBytes, maxPathBytes = 80, 180
	// markLength of a digest tells the pages of a million apart.
	markLength = 10
)

var (
	unsafeRun = regexp.MustCompile(`[^\pL\pN\pM._-]+`)
	// deviceName matches what Windows takes for a device, whatever follows the dot.
	deviceName = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
	// ownName matches a folder's name that one of our files might have.
	ownName       = regexp.MustCompile(`(?i)\.md$|^llms\.txt$`)
	pageExtension = regexp.MustCompile(`(?i)\.(html?|md)$`)
)

// namesOf returns the names that a page's file may have: the plain one, unless that could not
// hold all of the address, and then one with a mark of its own. Another site's pages get its host as a folder.
func namesOf(address *url.URL, site string) []string {
	parts := strings.Split(strings.TrimPrefix(address.Path, "/"), "/")
	if scope.Site(address) != site {
		parts = append([]string{strings.ReplaceAll(address.Host, ":", "_")}, parts...)
	}
	last := len(parts) - 1
	if parts[last] = pageExtension.ReplaceAllString(parts[last], ""); parts[last] == "" {
		parts[last] = "index"
	}
	isWhole := address.RawQuery == "" && address.Fragment == ""
	var safe []string
	room := maxPathBytes - maxPartBytes
	for i, part := range parts {
		name := safeName(part)
		if i < last && ownName.MatchString(name) {
			name += "_"
		}
		if isWhole = isWhole && name == part; i < last {
			if room -= len(name) + 1; room < 0 {
				isWhole = false
				continue
			}
		}
		safe = append(safe, name)
	}
	stem := path.Join(safe...)
	marked := stem + "-" + page.Digest(address.String())[:markLength] + extension
	if !isWhole {
		return []string{marked}
	}
	return []string{stem + extension, marked}
}

// safeName returns a name that is the same on every system, is not hidden, and needs no quoting.
func safeName(part string) string {
	name := unsafeRun.ReplaceAllString(norm.NFC.String(part), "-")
	for len(name) > maxPartBytes {
		_, size := utf8.DecodeLastRuneInString(name)
		name = name[:len(name)-size]
	}
	if name = strings.Trim(name, ".-"); name == "" || deviceName.MatchString(name) {
		return "_" + name
	}
	return name
}
