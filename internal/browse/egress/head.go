package egress

import (
	"bufio"
	"errors"
	"slices"
	"strconv"
	"strings"
)

// maxHeadBytes holds the longest URL that Chromium asks for, and the headers.
const maxHeadBytes = 2<<20 + maxHeaderBytes

var errBadHead = errors.New("the head of an HTTP message is empty or too long")

// head is the first line and the header lines of an HTTP/1 message. They stay
// as they were written, since browsers send and take much that net/http rejects.
type head []string

func readHead(from *bufio.Reader) (head, error) {
	var lines head
	var line []byte
	for size := 0; size <= maxHeadBytes; {
		part, unfinished, err := from.ReadLine()
		if err != nil {
			return nil, err
		}
		size += len(part) + len("\r\n")
		switch line = append(line, part...); {
		case unfinished:
		case len(line) > 0:
			lines, line = append(lines, string(line)), line[:0]
		case lines != nil:
			return lines, nil
		}
	}
	return nil, errBadHead
}

// String is the head as it is sent, and empty for none.
func (h head) String() string {
	if h == nil {
		return ""
	}
	return strings.Join(h, "\r\n") + "\r\n\r\n"
}

// status is that of a reply, or 0 if this is none.
func (h head) status() int {
	words := strings.Fields(h[0])
	if len(words) < 2 || !strings.HasPrefix(words[0], "HTTP/") {
		return 0
	}
	status, _ := strconv.Atoi(words[1])
	return status
}

// get returns a header's values, parted by commas.
func (h head) get(name string) string {
	var values []string
	for _, line := range h[1:] {
		if key, value, _ := strings.Cut(line, ":"); strings.EqualFold(key, name) {
			values = append(values, strings.TrimSpace(value))
		}
	}
	return strings.Join(values, ",")
}

// hopHeaders are about one connection, and are not passed on to another.
var hopHeaders = []string{"connection", "keep-alive", "proxy-connection", "proxy-authorization"}

// closing returns the head of the last message on a connection.
func (h head) closing() head {
	kept := slices.DeleteFunc(slices.Clone(h[1:]), func(line string) bool {
		key, _, _ := strings.Cut(line, ":")
		return slices.Contains(hopHeaders, strings.ToLower(key))
	})
	return slices.Concat(h[:1], kept, head{"Connection: close"})
}
