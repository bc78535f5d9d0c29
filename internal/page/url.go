package page

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
)

// MaxURLLength is twice what common servers accept in a request line.
const MaxURLLength = 16 << 10

var defaultPorts = map[string]string{"http": "80", "https": "443"}

// trackingParameters, like utm_*, name the click and not the page.
var trackingParameters = []string{"fbclid", "gclid", "mc_cid", "mc_eid", "msclkid"}

// ParseURL parses an address that may be visited: an absolute http or https URL.
func ParseURL(address string) (*url.URL, error) {
	if len(address) > MaxURLLength {
		return nil, Errorf(CodeInvalidRequest, "url is %d bytes long; the limit is %d", len(address), MaxURLLength)
	}
	parsed, err := url.Parse(EscapeStrayPercents(strings.TrimSpace(address)))
	switch {
	case err != nil:
		// The parser's message quotes the address, which may hold a password.
		return nil, Errorf(CodeInvalidRequest, "url is malformed; give one such as https://example.com/page")
	case defaultPorts[parsed.Scheme] == "":
		return nil, Errorf(CodeInvalidRequest, "url must start with http:// or https://")
	case parsed.Hostname() == "":
		return nil, Errorf(CodeInvalidRequest, "url has no host; give one such as https://example.com/page")
	}
	return parsed, nil
}

// referenceParts matches any text. Its groups are the scheme and credentials, host, path, query and fragment.
var referenceParts = regexp.MustCompile(`(?s)^(?:((?:[A-Za-z][A-Za-z0-9+.-]*:)?//(?:[^/?#]*@)?)([^/?#]*))?([^?#]*)([^#]*)(.*)$`)

// percentSign matches a percent sign, with the digits that make it an escape.
var percentSign = regexp.MustCompile(`%(?:[[:xdigit:]]{2})?`)

// EscapeStrayPercents escapes each percent sign of an absolute or relative URL
// that browsers let pass and net/url refuses. Both refuse one in the host, and take one in the query.
func EscapeStrayPercents(reference string) string {
	if _, err := url.PathUnescape(reference); err == nil {
		return reference
	}
	escape := func(text string) string {
		return percentSign.ReplaceAllStringFunc(text, func(sign string) string { return "%" + cmp.Or(sign[1:], "25") })
	}
	parts := referenceParts.FindStringSubmatch(reference)
	return escape(parts[1]) + parts[2] + escape(parts[3]) + parts[4] + escape(parts[5])
}

// NormalizeURL returns the one spelling of an address: host in lower-case
// ASCII, no credentials, default port, dot segments, needless escapes or
// tracking parameters, and parameters sorted by name. A fragment stays only
// when it is a route (#/ or #!). What is not an http or https URL is returned as it is.
func NormalizeURL(address string) string {
	parsed, err := ParseURL(address)
	if err != nil {
		return address
	}
	path := "/"
	if unescaped, err := url.Parse("//host" + normalizeEscapes(parsed.EscapedPath())); err == nil && unescaped.Path != "" {
		path = unescaped.ResolveReference(&url.URL{}).EscapedPath()
	}
	normal := parsed.Scheme + "://" + normalizeHost(parsed) + path
	if query := normalizeQuery(parsed.RawQuery); query != "" {
		normal += "?" + query
	}
	if fragment := parsed.EscapedFragment(); IsRoute(fragment) {
		normal += "#" + normalizeEscapes(fragment)
	}
	return normal
}

// IsRoute reports whether a fragment, without its "#", names a page of its own.
func IsRoute(fragment string) bool {
	return strings.HasPrefix(fragment, "/") || strings.HasPrefix(fragment, "!")
}

func normalizeHost(parsed *url.URL) string {
	host := strings.ToLower(parsed.Hostname())
	if strings.Contains(host, ":") {
		host = "[" + strings.ReplaceAll(host, "%", "%25") + "]"
	} else if ascii, err := idna.Lookup.ToASCII(host); err == nil && ascii != "" {
		host = ascii
	}
	if port := parsed.Port(); port != "" && port != defaultPorts[parsed.Scheme] {
		host += ":" + port
	}
	return host
}

func normalizeQuery(query string) string {
	name := func(pair string) string {
		name, _, _ := strings.Cut(pair, "=")
		return name
	}
	pairs := slices.DeleteFunc(strings.Split(normalizeEscapes(query), "&"), func(pair string) bool {
		return pair == "" || strings.HasPrefix(pair, "utm_") || slices.Contains(trackingParameters, name(pair))
	})
	slices.SortStableFunc(pairs, func(a, b string) int { return strings.Compare(name(a), name(b)) })
	return strings.Join(pairs, "&")
}

// PublicURL returns an address as it may be shown: without credentials, and with
// the escapes that RFC 3986 asks for and browsers leave out. Its id stays the same.
func PublicURL(address string) string {
	parts := urlParts.FindStringSubmatch(strings.TrimSpace(address))
	scheme, authority, rest, fragment := parts[1], parts[2], parts[3], parts[4]
	public := scheme + escapeStrays(authority, "[]") + escapeStrays(rest, "")
	if fragment != "" {
		public += "#" + escapeStrays(fragment[1:], "")
	}
	return public
}

// urlParts matches any text, and leaves credentials out of its groups.
var urlParts = regexp.MustCompile(`(?s)^(?:([A-Za-z][A-Za-z0-9+.-]*://)(?:[^/?#]*@)?([^/?#]*))?([^#]*)(.*)$`)

func escapeStrays(text, except string) string {
	var out strings.Builder
	for i := range len(text) {
		char := text[i]
		if _, isEscape := escapeAt(text, i); !isEscape && isStray(char) && strings.IndexByte(except, char) < 0 {
			fmt.Fprintf(&out, "%%%02X", char)
		} else {
			out.WriteByte(char)
		}
	}
	return out.String()
}

// normalizeEscapes follows RFC 3986, section 6.2.2, and escapes what may not stand bare.
func normalizeEscapes(text string) string {
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		char, escape := text[i], isStray(text[i])
		if value, isEscape := escapeAt(text, i); isEscape {
			char, escape = value, !isUnreserved(value)
			i += 2
		}
		if escape {
			fmt.Fprintf(&out, "%%%02X", char)
		} else {
			out.WriteByte(char)
		}
	}
	return out.String()
}

func escapeAt(text string, i int) (value byte, ok bool) {
	if text[i] != '%' || i+2 >= len(text) {
		return 0, false
	}
	parsed, err := strconv.ParseUint(text[i+1:i+3], 16, 8)
	return byte(parsed), err == nil
}

// isStray reports whether a byte may not stand bare in a path, query or fragment.
func isStray(char byte) bool {
	return !isUnreserved(char) && strings.IndexByte("!$&'()*+,;=:@/?", char) < 0
}

func isUnreserved(char byte) bool {
	return 'a' <= char && char <= 'z' || 'A' <= char && char <= 'Z' || '0' <= char && char <= '9' ||
		strings.IndexByte("-._~", char) >= 0
}

var linkSchemes = []string{"https://", "http://", "ftp://", "mailto:", "tel:"}

// IsFollowable reports whether an absolute address may stay a link. Other schemes run code or read local files.
func IsFollowable(address string) bool {
	return slices.ContainsFunc(linkSchemes, func(scheme string) bool {
		return len(address) >= len(scheme) && strings.EqualFold(address[:len(scheme)], scheme)
	})
}
