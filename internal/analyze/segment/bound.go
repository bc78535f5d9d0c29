package segment

import (
	"strings"

	"golang.org/x/net/html/atom"
)

// leeway spares most real pages a census, and lets a broken one be that much over the limit.
const leeway = 2

// isSurelySmall reports whether a page is small enough even if it closes no formatting tag.
func isSurelySmall(source string) bool {
	// Links do not nest, so only the heaviest counts.
	var tags, formatting, link int
	for {
		at := strings.IndexByte(source, '<')
		if at < 0 {
			return true
		}
		source = source[at+1:]
		if end, isEnd := strings.CutPrefix(source, "/"); isEnd && onlyCloses(shortTagAt(end)) {
			continue
		}
		switch tag := shortTagAt(source); {
		case tag == atom.A:
			link = max(link, boundWeight(source))
		case isFormatting(tag), isRoot(tag):
			formatting += boundWeight(source)
		}
		if tags++; tags > MaxElements || tags*(formatting+link) > leeway*maxCopiedWeight {
			return false
		}
	}
}

// shortTagAt returns the tag that the text starts with, if its name is as short as a formatting tag's.
func shortTagAt(text string) atom.Atom {
	var name [len("strong>")]byte
	for i := range min(len(text), len(name)) {
		if endsName(text[i]) {
			return atom.Lookup(name[:i])
		}
		name[i] = text[i] | ' '
	}
	return 0
}

// onlyCloses reports whether an end tag is known to make no element, as a stray </p> does.
func onlyCloses(tag atom.Atom) bool { return tag != 0 && tag != atom.P && tag != atom.Br }

func endsName(char byte) bool { return char <= ' ' || char == '/' || char == '>' }

// maxScannedTag keeps the scan linear where tags never end.
const maxScannedTag = 2048

// boundWeight returns the most that the tag at the start of the text can weigh.
func boundWeight(text string) int {
	scanned, attributes := text[:min(len(text), maxScannedTag)], 0
	for i := 0; i < len(scanned); i++ {
		switch char := scanned[i]; {
		case char == '>':
			return tagWeight(attributes, i)
		case char == '=':
			i, attributes = i+valueLength(scanned[i+1:]), attributes+1
		case endsName(char):
			attributes++
		}
	}
	return tagWeight(len(text), len(text))
}

// valueLength returns the bytes of the attribute value that the text starts with. A quoted one may hold a ">".
func valueLength(text string) int {
	value := strings.TrimLeft(text, " \t\r\n\f")
	var rest string
	if value != "" && (value[0] == '"' || value[0] == '\'') {
		_, rest, _ = strings.Cut(value[1:], value[:1])
	} else if end := strings.IndexAny(value, "> \t\r\n\f"); end >= 0 {
		rest = value[end:]
	}
	return len(text) - len(rest)
}
