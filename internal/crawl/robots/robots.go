// Package robots reads what a site asks of crawlers: robots.txt by RFC 9309,
// and the robots meta tag and header.
package robots

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"semantic-browser/internal/text/charset"
)

const (
	// MaxBytes is how much of a file counts. RFC 9309, section 2.5, asks for at least 500 KiB.
	MaxBytes = 512 << 10
	// MaxAge is how long a file may be relied on (section 2.4).
	MaxAge = 24 * time.Hour
	// maxDelaySeconds keeps an absurd Crawl-delay from overflowing.
	maxDelaySeconds = 24 * 60 * 60
)

// Rules is what a robots.txt says to one crawler. The zero value allows everything.
type Rules struct {
	// Delay is the Crawl-delay, which is not in the RFC but is widely used.
	Delay time.Duration
	// Sitemaps are as written, and may be relative.
	Sitemaps []string
	// Fetched is for whoever keeps the rules to set.
	Fetched time.Time

	rules []rule
}

type rule struct {
	allow bool
	// length ranks the rules that match.
	length int
	// literals are the pieces between wildcards. Unless the pattern ended in "$", the last is empty.
	literals []string
}

// Parse returns the rules for a product token: those of every group that names
// it, or else of every group for "*". Lines that it cannot read are ignored.
func Parse(data []byte, product string) Rules {
	text, _ := charset.Decode(data, "text/plain")
	var (
		own, anyone       Rules
		sitemaps          []string
		named, inRules    bool
		forOwn, forAnyone bool
		afterDelay        bool
	)
	for line := range strings.FieldsFuncSeq(text, func(char rune) bool { return char == '\n' || char == '\r' }) {
		switch key, value := splitRecord(line); key {
		case "user-agent", "useragent":
			wildcard := value == "*" || strings.HasPrefix(value, "* ")
			// By section 2.2.4 Crawl-delay ends no group. But who goes on to name
			// another crawler means a new one, mostly to bar that crawler alone.
			if inRules || afterDelay && !wildcard {
				forOwn, forAnyone = false, false
			}
			inRules, afterDelay = false, false
			forOwn = forOwn || strings.EqualFold(productToken(value), product)
			forAnyone = forAnyone || wildcard
			named = named || forOwn
		case "allow", "disallow", "crawl-delay":
			afterDelay = key == "crawl-delay"
			inRules = inRules || !afterDelay
			if forOwn {
				own.add(key, value)
			} else if forAnyone {
				anyone.add(key, value)
			}
		case "sitemap":
			sitemaps = append(sitemaps, value)
		}
	}
	if !named {
		own = anyone
	}
	own.Sitemaps = sitemaps
	return own
}

// splitRecord also accepts a space where the colon was forgotten.
func splitRecord(line string) (key, value string) {
	line, _, _ = strings.Cut(line, "#")
	line = strings.TrimSpace(line)
	end := strings.IndexAny(line, ": \t")
	if end < 0 {
		return "", ""
	}
	return strings.ToLower(line[:end]), strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(line[end:]), ":"))
}

func productToken(agent string) string {
	if end := strings.IndexAny(agent, "/ \t;("); end >= 0 {
		return agent[:end]
	}
	return agent
}

func (r *Rules) add(key, value string) {
	switch {
	case key == "crawl-delay":
		if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 && r.Delay == 0 {
			r.Delay = time.Duration(min(seconds, maxDelaySeconds) * float64(time.Second))
		}
	case value != "":
		pattern, anchored := strings.CutSuffix(value, "$")
		literals := strings.Split(pattern, "*")
		length := len(literals) - 1 + len(value) - len(pattern)
		for i := range literals {
			literals[i] = canonical(literals[i])
			length += len(literals[i])
		}
		if !anchored {
			literals = append(literals, "")
		}
		r.rules = append(r.rules, rule{allow: key == "allow", length: length, literals: literals})
	}
}

// Allows reports whether an address may be fetched. The longest rule that
// matches decides, and Allow wins a tie.
func (r *Rules) Allows(address *url.URL) bool {
	path := canonical(address.RequestURI())
	best := rule{allow: true}
	for _, rule := range r.rules {
		winsTie := rule.length == best.length && rule.allow
		if outranks := rule.length > best.length || winsTie; outranks && rule.matches(path) {
			best = rule
		}
	}
	return best.allow || path == "/robots.txt"
}

// matches takes each literal at its first place, which never needs undoing.
func (r rule) matches(path string) bool {
	rest, ok := strings.CutPrefix(path, r.literals[0])
	last := len(r.literals) - 1
	if !ok || last == 0 {
		return ok && rest == ""
	}
	for _, literal := range r.literals[1:last] {
		if _, rest, ok = strings.Cut(rest, literal); !ok {
			return false
		}
	}
	return strings.HasSuffix(rest, r.literals[last])
}

// canonical escapes a path so that equal paths have equal bytes (section 2.2.2).
func canonical(path string) string {
	var out strings.Builder
	for i := 0; i < len(path); i++ {
		char := path[i]
		escape := char <= ' ' || char > '~' || strings.IndexByte("%*$\"<>\\^`{|}", char) >= 0
		if char == '%' && i+2 < len(path) {
			if value, err := strconv.ParseUint(path[i+1:i+3], 16, 8); err == nil {
				char, i = byte(value), i+2
				escape = !isUnreserved(char)
			}
		}
		if escape {
			fmt.Fprintf(&out, "%%%02X", char)
		} else {
			out.WriteByte(char)
		}
	}
	return out.String()
}

func isUnreserved(char byte) bool {
	switch {
	case 'a' <= char && char <= 'z', 'A' <= char && char <= 'Z', '0' <= char && char <= '9':
		return true
	}
	return strings.IndexByte("-._~", char) >= 0
}
