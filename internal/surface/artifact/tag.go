package artifact

import (
	"bytes"
	"regexp"
	"strings"
)

const (
	tagArtifact = "goose_artifact"
	tagFile     = "goose_file"
	tagThought  = "goose_thought"
	tagAction   = "goose_action"
)

// maxTagBytes has room for a path and a description. A longer tag has lost a quote.
const maxTagBytes = 4096

// tag is the protocol tag that is being read.
type tag struct {
	// start is the place of its "<" in the parser's text.
	start, line    int
	name           string
	closing, empty bool
	attributes     map[string]string

	// leading is set if the stream starts with it.
	leading bool
	// unfinished is set from the end of its name to its ">".
	unfinished bool
	// quote is the mark that will end the attribute value in hand, or 0.
	quote       byte
	afterEquals bool
}

// identify reports whether what follows a "<" names one of the protocol's tags, in any case.
func (t *tag) identify(name []byte) bool {
	name, t.closing = bytes.CutPrefix(name, []byte("/"))
	for _, t.name = range [...]string{tagArtifact, tagFile, tagThought, tagAction} {
		if bytes.EqualFold(name, []byte(t.name)) {
			return true
		}
	}
	return false
}

func (t *tag) String() string {
	if t.closing {
		return "</" + t.name + ">"
	}
	return "<" + t.name + ">"
}

var attribute = regexp.MustCompile(`([\w:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))`)

// parseAttributes reads values in either quotes or none, as HTML does.
func parseAttributes(source string) map[string]string {
	source = strings.TrimSuffix(strings.TrimSuffix(source, ">"), "/")
	attributes := map[string]string{}
	for _, groups := range attribute.FindAllStringSubmatch(source, -1) {
		attributes[strings.ToLower(groups[1])] = validText(unescape(groups[2] + groups[3] + groups[4]))
	}
	return attributes
}

func isNameByte(c byte) bool {
	isLetter := 'a' <= c|0x20 && c|0x20 <= 'z'
	return isLetter || c == '_'
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }
