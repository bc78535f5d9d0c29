package egress

import (
	"net/netip"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
)

// Reason says why a destination is refused. It labels the refusals metric.
type Reason string

// The reasons. Permitted, the empty one, is no refusal.
const (
	Permitted       Reason = ""
	ReasonLoopback  Reason = "loopback"
	ReasonPrivate   Reason = "private"
	ReasonLinkLocal Reason = "link-local"
	ReasonReserved  Reason = "reserved"
	ReasonUnlisted  Reason = "unlisted"
)

var (
	nat64       = netip.MustParsePrefix("64:ff9b::/96")  // RFC 6052
	globalIPv6  = netip.MustParsePrefix("2000::/3")      // RFC 4291
	sharedSpace = netip.MustParsePrefix("100.64.0.0/10") // RFC 6598

	reserved = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"),        // RFC 1122: reaches this host
		netip.MustParsePrefix("168.63.129.16/32"), // Azure's host agent, which looks public
		netip.MustParsePrefix("192.0.0.0/24"),     // RFC 6890
		netip.MustParsePrefix("192.0.2.0/24"),     // RFC 5737
		netip.MustParsePrefix("192.88.99.0/24"),   // RFC 7526
		netip.MustParsePrefix("198.18.0.0/15"),    // RFC 2544
		netip.MustParsePrefix("198.51.100.0/24"),  // RFC 5737
		netip.MustParsePrefix("203.0.113.0/24"),   // RFC 5737
		netip.MustParsePrefix("224.0.0.0/3"),      // RFC 5771 and 1112: multicast, future use, broadcast
		netip.MustParsePrefix("2001::/23"),        // RFC 2928, with Teredo tunnels
		netip.MustParsePrefix("2001:db8::/32"),    // RFC 3849
		netip.MustParsePrefix("2002::/16"),        // RFC 3056: tunnels to any IPv4 address
		netip.MustParsePrefix("3fff::/20"),        // RFC 9637
	}
)

// classify says why an address is not public, or Permitted if it is.
func classify(addr netip.Addr) Reason {
	if nat64.Contains(addr) {
		addr = netip.AddrFrom4([4]byte(addr.AsSlice()[12:]))
	}
	switch {
	case addr.IsLoopback():
		return ReasonLoopback
	case addr.IsPrivate(), sharedSpace.Contains(addr):
		return ReasonPrivate
	case addr.IsLinkLocalUnicast():
		return ReasonLinkLocal
	case addr.Is6() && !globalIPv6.Contains(addr):
		return ReasonReserved
	}
	for _, prefix := range reserved {
		if prefix.Contains(addr) {
			return ReasonReserved
		}
	}
	return Permitted
}

// canonicalHost gives a host one spelling: lower-case ASCII, without brackets or a final dot.
func canonicalHost(host string) string {
	host = strings.ToLower(strings.Trim(host, "[]"))
	if ascii, err := idna.Lookup.ToASCII(host); err == nil {
		host = ascii
	}
	return strings.TrimSuffix(host, ".")
}

// plain strips what would hide an address from a prefix: its zone and its IPv4 mapping.
func plain(addr netip.Addr) netip.Addr { return addr.WithZone("").Unmap() }

// knownAddresses returns the addresses of a canonical host that needs no look-up.
func knownAddresses(host string) []netip.Addr {
	if host == "localhost" || strings.HasSuffix(host, ".localhost") { // RFC 6761
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}
	}
	if addr, ok := parseAddress(host); ok {
		return []netip.Addr{addr}
	}
	return nil
}

// parseAddress reads an IP address in any spelling that the URL Standard
// accepts, such as 0x7f.1 and 2130706433.
func parseAddress(host string) (netip.Addr, bool) {
	if addr, err := netip.ParseAddr(host); err == nil {
		return plain(addr), true
	}
	parts := strings.Split(host, ".")
	if len(parts) > 4 {
		return netip.Addr{}, false
	}
	var value uint64
	for i, part := range parts {
		bits := 8
		if i == len(parts)-1 {
			bits = 32 - 8*i // The last number fills the bytes that are left.
		}
		number, err := parseNumber(part, bits)
		if err != nil {
			return netip.Addr{}, false
		}
		value = value<<bits | number
	}
	return netip.AddrFrom4([4]byte{byte(value >> 24), byte(value >> 16), byte(value >> 8), byte(value)}), true
}

func parseNumber(text string, bits int) (uint64, error) {
	if digits, ok := strings.CutPrefix(text, "0x"); ok {
		return strconv.ParseUint("0"+digits, 16, bits)
	}
	if strings.HasPrefix(text, "0") {
		return strconv.ParseUint(text, 8, bits)
	}
	return strconv.ParseUint(text, 10, bits)
}
