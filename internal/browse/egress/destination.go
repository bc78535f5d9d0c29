package egress

import (
	"cmp"
	"net"
	"net/url"
	"strconv"
)

var defaultPorts = map[string]string{"http": "80", "ws": "80", "https": "443", "wss": "443"}

// destination is a canonical host and a port.
type destination struct {
	host string
	port uint16
}

func (d destination) String() string { return net.JoinHostPort(d.host, strconv.Itoa(int(d.port))) }

// parseDestination reads host:port. What is malformed gives port 0, where nothing listens.
func parseDestination(address string) destination {
	host, port, _ := net.SplitHostPort(address)
	number, err := strconv.ParseUint(port, 10, 16)
	if err != nil {
		number = 0
	}
	return destination{canonicalHost(host), uint16(number)}
}

// destinationOf returns where a URL leads.
func destinationOf(address string) destination {
	parsed, err := url.Parse(originOf(address))
	if err != nil {
		return destination{}
	}
	return parseDestination(net.JoinHostPort(parsed.Hostname(), cmp.Or(parsed.Port(), defaultPorts[parsed.Scheme])))
}

// originOf cuts a URL's path off, since browsers allow paths that net/url rejects.
func originOf(address string) string {
	slashes := 0
	for i, char := range address {
		if char == '/' {
			slashes++
		}
		if slashes == 3 {
			return address[:i]
		}
	}
	return address
}
