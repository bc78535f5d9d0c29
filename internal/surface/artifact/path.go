package artifact

import (
	"path"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// maxPathBytes is the longest name that common file systems take.
const maxPathBytes = 255

// reservedMarks either end a path in a URL or cannot be in a name on Windows.
const reservedMarks = `<>:"|?*#%`

var windowsDevice = regexp.MustCompile(`(?i)^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)`)

// paths holds the files and folders so far, under names that ignore case and
// Unicode form, as the file system that a zip is unpacked on may.
type paths map[string]owner

// owner is the file that first used a name, for itself or for a folder above it.
type owner struct {
	path   string
	line   int
	folder bool
}

// claim checks a path as it was written, and returns it without a leading "./".
func (taken paths) claim(written string, line int) (string, error) {
	if written = strings.TrimSpace(written); written == "" {
		return "", rejection(line, `<goose_file> has no path: write it as <goose_file path="index.html">`)
	}
	file := strings.TrimPrefix(written, "./")
	if fault := pathFault(file); fault != "" {
		return "", rejection(line, "the path %.80q %s", written, fault)
	}
	key := cases.Fold().String(norm.NFC.String(file))
	for name := key; name != "."; name = path.Dir(name) {
		folder := name != key
		switch other, used := taken[name]; {
		case !used:
			taken[name] = owner{file, line, folder}
		case !folder && !other.folder:
			return "", rejection(line, "the path %q repeats %q from line %d: write each file once, in full", file, other.path, other.line)
		case folder != other.folder:
			return "", rejection(line, "the path %q and %q on line %d use one name for a file and a folder: rename one", file, other.path, other.line)
		}
	}
	return file, nil
}

// pathFault completes a sentence about a bad path, and is empty for a good one.
func pathFault(file string) string {
	switch {
	case len(file) > maxPathBytes:
		return "is too long: shorten it"
	case strings.HasPrefix(file, "/"):
		return `is absolute: drop the leading "/"`
	case strings.HasPrefix(file, `\"`):
		return "has escaped quotes: send the reply as raw text, not as a JSON string"
	case strings.Contains(file, `\`):
		return "has a backslash: use forward slashes"
	case strings.ContainsAny(file, reservedMarks):
		return "has one of " + reservedMarks + ": use a relative path of letters, digits, dots, dashes and slashes"
	case strings.ContainsFunc(file, func(r rune) bool { return !unicode.IsPrint(r) || r == unicode.ReplacementChar }):
		return "has a character that cannot be printed: remove it"
	}
	for name := range strings.SplitSeq(file, "/") {
		switch {
		case name == "..":
			return `has "..", which could lead out of the artifact: write the path from the artifact's top`
		case name == "" || name == ".":
			return `has an empty or "." part: name each folder, then the file`
		case strings.EqualFold(name, ".git"):
			return "lies in .git, where a file can run commands: leave it out"
		case strings.HasSuffix(name, ".") || strings.HasSuffix(name, " ") || windowsDevice.MatchString(name):
			return "has a name that Windows cannot store: choose another"
		}
	}
	return ""
}
