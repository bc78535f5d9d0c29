package egress

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// errProxyURL never quotes the setting, which may hold a password.
var errProxyURL = errors.New("SB_PROXY_URL is not a URL such as http://proxy.example.com:3128 or https://user:password@proxy.example.com; " +
	"percent-encode any of / ? # % and spaces in the user or password")

// Upstream is the HTTP proxy of a network that allows no other way out. A nil one carries nothing.
type Upstream struct {
	address destination
	secure  bool
	// credentials are header lines.
	credentials []string
	skipped     []rule
}

// ParseUpstream reads a proxy's URL, and the hosts that skip it. Those are
// written as in NO_PROXY, where a name covers the names below it and * covers
// all. It returns nil for no URL.
func ParseUpstream(address string, skip []string) (*Upstream, error) {
	if address == "" {
		return nil, nil
	}
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || strings.Trim(parsed.Path, "/") != "" || strings.ContainsAny(address, "?#") {
		return nil, errProxyURL
	}
	upstream := &Upstream{
		address: parseDestination(net.JoinHostPort(parsed.Hostname(), cmp.Or(parsed.Port(), defaultPorts[parsed.Scheme]))),
		secure:  parsed.Scheme == "https",
	}
	if upstream.address.host == "" || upstream.address.port == 0 {
		return nil, errProxyURL
	}
	if user := parsed.User; user != nil {
		password, _ := user.Password()
		upstream.credentials = []string{"Proxy-Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password))}
	}
	for entry := range strings.FieldsSeq(strings.Join(skip, " ")) {
		if entry == "*" {
			upstream.skipped = append(upstream.skipped, rule{name: entry})
			continue
		}
		skipped, err := parseRule(strings.TrimPrefix(entry, "."))
		if err != nil {
			return nil, fmt.Errorf("SB_NO_PROXY entry %q: %w", entry, err)
		}
		upstream.skipped = append(upstream.skipped, skipped)
		if skipped.name != "" && !strings.HasPrefix(skipped.name, "*") {
			upstream.skipped = append(upstream.skipped, rule{name: "*." + skipped.name, port: skipped.port})
		}
	}
	return upstream, nil
}

// String is the proxy's host and port, without its credentials.
func (u *Upstream) String() string { return u.address.String() }

// carries reports whether a destination goes by the proxy, given those of its addresses that are known.
func (u *Upstream) carries(to destination, addrs ...netip.Addr) bool {
	return u != nil && !slices.ContainsFunc(u.skipped, func(r rule) bool {
		return r.allows(to.host, netip.Addr{}, to.port) ||
			slices.ContainsFunc(addrs, func(addr netip.Addr) bool { return r.allows(to.host, plain(addr), to.port) })
	})
}
