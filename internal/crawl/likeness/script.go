package likeness

import (
	"bytes"
	"hash/maphash"
	"iter"
	"regexp"
	"strings"
)

// use is a way in which a script holds a name.
type use uint8

const (
	// asWord is anywhere, since the key of a handler needs no quotes.
	asWord use = 1 << iota
	// asQuoted is after a quote on its line, which errs on the safe side.
	asQuoted
	// asID and asClass are in a selector, or as the whole of a string that could name one.
	asID
	asClass
	// asPath is as a part of an address, and asSpelt anywhere. Only these keep a name's digits.
	asPath
	asSpelt
)

// maxSelectorBytes is longer than a list of a dozen selectors.
const maxSelectorBytes = 400

var (
	nameSeed = maphash.MakeSeed()
	selector = regexp.MustCompile(`^ ?[\w#.\[*>][\w\s#.,>+~*:=^$\[\]()-]*$`)
	pageFile = regexp.MustCompile(`^\.(?:html?|php|aspx?)\b`)
	// notFolder is what else ends in a slash: the start of an end tag, or of a media type.
	notFolder = regexp.MustCompile(`(?:<|["' ](?:text|application))/$`)
)

// Script holds the names by which a script, or the data that it loads, could
// tell one element or page from another. It does not change once it is read.
type Script struct {
	address string
	uses    map[uint64]use
}

// ReadScript reads the source that an address serves.
func ReadScript(address string, source []byte) *Script {
	s := &Script{address: address, uses: map[uint64]use{}}
	s.read(source)
	return s
}

func (s *Script) read(source []byte) {
	for line := range bytes.Lines(source) {
		if trimmed := bytes.TrimSpace(line); !bytes.HasPrefix(trimmed, []byte("//")) && !bytes.HasPrefix(trimmed, []byte("* ")) {
			s.readWords(line)
			s.readStrings(line)
		}
	}
}

func (s *Script) readWords(line []byte) {
	quote := bytes.IndexAny(line, quotes)
	for start, word := range namesIn(line) {
		found := asWord
		if quote >= 0 && start > quote {
			found |= asQuoted
		}
		s.add(withoutDigits(word), found)
		s.add(word, asSpelt)
		if endsInFolder(line[:start]) || pageFile.Match(line[start+len(word):]) {
			s.add(word, asPath)
		}
	}
}

func endsInFolder(text []byte) bool {
	return bytes.HasSuffix(text, []byte("/")) && !notFolder.Match(text[max(0, len(text)-len(" application/")):])
}

const quotes = "\"'`"

// readStrings looks between each quote and the next. To know which of those are
// strings would take a parser, but the code between strings seldom looks like a selector.
func (s *Script) readStrings(line []byte) {
	for start := bytes.IndexAny(line, quotes) + 1; start > 0; {
		length := bytes.IndexAny(line[start:], quotes)
		if length < 0 {
			return
		}
		text, _, _ := bytes.Cut(line[start:start+length], []byte("${"))
		if len(text) <= maxSelectorBytes && selector.Match(text) {
			isArgument := bytes.HasSuffix(line[:start-1], []byte("(")) && bytes.HasPrefix(line[start+length+1:], []byte(")"))
			s.readSelector(text, isArgument)
		}
		start += length + 1
	}
}

func (s *Script) readSelector(text []byte, isArgument bool) {
	for start, word := range namesIn(text) {
		switch {
		case len(word) == len(text) && (isArgument || strings.ContainsAny(word, "-_")):
			s.add(withoutDigits(word), asID|asClass)
		case start == 0:
		case text[start-1] == '#' || text[start-1] == '=':
			s.add(withoutDigits(word), asID)
		case text[start-1] == '.':
			s.add(withoutDigits(word), asClass)
		}
	}
}

func (s *Script) add(name string, found use) { s.uses[maphash.String(nameSeed, name)] |= found }

func (s *Script) has(name string, wanted use) bool {
	return name != "" && s.uses[maphash.String(nameSeed, name)]&wanted != 0
}

// match returns the name, or else the start of it such as "tab-", that the script holds, or "".
func (s *Script) match(name string, wanted use) string {
	for end := len(name); end > 0; end = strings.LastIndexAny(name[:end-1], "-_") + 1 {
		if strings.Trim(name[:end], "-_") != "" && s.has(name[:end], wanted) {
			return name[:end]
		}
	}
	return ""
}

// namesIn yields each name in a text, and where it starts.
func namesIn[Text string | []byte](text Text) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		start := 0
		for i := 0; i <= len(text); i++ {
			if i < len(text) && isInName(text[i]) {
				continue
			}
			if i > start && !yield(start, string(text[start:i])) {
				return
			}
			start = i + 1
		}
	}
}

func isInName(c byte) bool {
	return c >= 0x80 || c == '-' || c == '_' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

// withoutDigits takes out the numbers that tell siblings apart.
func withoutDigits(name string) string {
	return strings.Map(func(char rune) rune {
		if char >= '0' && char <= '9' {
			return -1
		}
		return char
	}, name)
}
