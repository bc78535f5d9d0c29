package egress

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Policy decides which destinations may be reached. The zero Policy permits
// every public address and no other.
type Policy struct {
	// AllowOnly refuses whatever is not on the allow-list, and looks no other name up.
	AllowOnly bool

	rules    []rule
	allowAll bool
}

// rule allows a name or a range of addresses, on one port or, with port 0, on all.
type rule struct {
	name   string
	prefix netip.Prefix
	port   uint16
}

var hostName = regexp.MustCompile(`^(\*\.)?[a-z0-9_-]+(\.[a-z0-9_-]+)*$`)

// privateName is none of the internet's: it has one label, or ends in a number or in a domain of private
// networks (RFC 6762, appendix G; RFC 8375), of hosts files or of Kubernetes.
var privateName = regexp.MustCompile(`^[^.]*$|\.(\d[^.]*|local|intranet|internal|private|corp|home|lan|home\.arpa|localdomain|svc)$`)

// ParsePolicy reads an allow-list. Each entry is a name, "*.name" or an
// address, with or without a port, or a CIDR range.
func ParsePolicy(allowHosts []string, allowOnly bool) (Policy, error) {
	policy := Policy{AllowOnly: allowOnly}
	for _, entry := range allowHosts {
		if entry = strings.TrimSpace(entry); entry == "" {
			continue
		}
		parsed, err := parseRule(entry)
		if err != nil {
			return Policy{}, fmt.Errorf("SB_ALLOW_HOSTS entry %q: %w", entry, err)
		}
		policy.rules = append(policy.rules, parsed)
	}
	return policy, nil
}

func parseRule(entry string) (rule, error) {
	if prefix, err := netip.ParsePrefix(entry); err == nil {
		return rule{prefix: prefix.Masked()}, nil
	}
	var parsed rule
	if host, port, err := net.SplitHostPort(entry); err == nil && !strings.Contains(entry, "/") {
		number, err := strconv.ParseUint(port, 10, 16)
		if err != nil || number == 0 {
			return rule{}, errors.New("the port must be a number from 1 to 65535")
		}
		entry, parsed.port = host, uint16(number)
	}
	host := canonicalHost(entry)
	if addr, ok := parseAddress(host); ok {
		parsed.prefix = netip.PrefixFrom(addr, addr.BitLen())
		return parsed, nil
	}
	if !hostName.MatchString(host) {
		return rule{}, errors.New("give a host, host:port or CIDR, such as wiki.internal, localhost:3000 or 10.0.0.0/8")
	}
	parsed.name = host
	return parsed, nil
}

func (r rule) allows(host string, addr netip.Addr, port uint16) bool {
	if r.port != 0 && r.port != port {
		return false
	}
	if r.name == "" {
		return r.prefix.Contains(addr)
	}
	suffix, wildcard := strings.CutPrefix(r.name, "*")
	return host == r.name || wildcard && strings.HasSuffix(host, suffix)
}

// Check judges a connection to addr, which is an address of host.
func (p Policy) Check(host string, addr netip.Addr, port uint16) Reason {
	host, addr = canonicalHost(host), plain(addr)
	switch {
	case p.allowAll, slices.ContainsFunc(p.rules, func(r rule) bool { return r.allows(host, addr, port) }):
		return Permitted
	case p.AllowOnly:
		return ReasonUnlisted
	case !addr.IsValid():
		return ReasonReserved
	}
	return classify(addr)
}

// CheckHost judges a host as far as that needs no look-up. A name that it
// permits must still pass Check with each of its addresses.
func (p Policy) CheckHost(host string, port uint16) Reason {
	if known := knownAddresses(canonicalHost(host)); known != nil {
		_, reason := p.filter(host, known, port)
		return reason
	}
	if p.AllowOnly {
		return p.Check(host, netip.Addr{}, port)
	}
	return Permitted
}

// CheckProxied judges a host that a proxy will look up for itself, by the addresses
// that it has here. The proxy may pick any, so all must pass. If it has none, only its name can tell.
func (p Policy) CheckProxied(host string, addrs []netip.Addr, port uint16) Reason {
	if host = canonicalHost(host); knownAddresses(host) != nil {
		return p.CheckHost(host, port)
	}
	if len(addrs) == 0 && privateName.MatchString(host) && p.Check(host, netip.Addr{}, port) != Permitted {
		return ReasonPrivate
	}
	for _, addr := range addrs {
		if reason := p.Check(host, addr, port); reason != Permitted {
			return reason
		}
	}
	return p.CheckHost(host, port)
}

// filter returns the permitted addresses, or else why there is none.
func (p Policy) filter(host string, addrs []netip.Addr, port uint16) ([]netip.Addr, Reason) {
	var permitted []netip.Addr
	refusal := ReasonReserved
	for _, addr := range addrs {
		if reason := p.Check(host, addr, port); reason == Permitted {
			permitted = append(permitted, plain(addr))
		} else {
			refusal = reason
		}
	}
	if len(permitted) == 0 {
		return nil, refusal
	}
	return permitted, Permitted
}
