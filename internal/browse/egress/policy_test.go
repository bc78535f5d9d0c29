package egress_test

import (
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/browse/egress"
)

func policy(t testing.TB, allowOnly bool, entries ...string) egress.Policy {
	t.Helper()
	parsed, err := egress.ParsePolicy(entries, allowOnly)
	require.NoError(t, err)
	return parsed
}

func TestPolicy_ClassifiesEverySpelling(t *testing.T) {
	for want, hosts := range map[egress.Reason][]string{
		egress.ReasonLoopback: {
			"127.0.0.1", "127.255.255.255", "::1", "[::1]", "::ffff:127.0.0.1", "::ffff:7f00:1", "64:ff9b::7f00:1", "127.1", "0x7F.1",
			"0177.0.0.01", "2130706433", "0x7f000001", "127.0.0.1.", "１２７。０。０。１", "localhost", "LocalHost.", "app.localhost",
		},
		egress.ReasonPrivate:   {"10.0.0.0", "172.16.0.0", "172.31.255.255", "192.168.1.1", "100.64.0.0", "100.127.255.255", "fc00::", "fd00:ec2::254"},
		egress.ReasonLinkLocal: {"169.254.169.254", "0xa9fea9fe", "64:ff9b::a9fe:a9fe", "fe80::1", "fe80::1%eth0"},
		egress.ReasonReserved: {
			"0", "0.0.0.0", "::", "::127.0.0.1", "168.63.129.16", "192.0.0.192", "198.19.255.255", "224.0.0.1", "255.255.255.255",
			"ff02::1", "fec0::1", "2001::1", "2002:7f00:1::", "2001:db8::1", "64:ff9b:1::1",
		},
		egress.Permitted: {
			"9.255.255.255", "11.0.0.0", "126.255.255.255", "128.0.0.0", "172.15.255.255", "172.32.0.0", "100.63.255.255", "100.128.0.0",
			"169.255.0.0", "198.20.0.0", "223.255.255.255", "2001:200::1", "64:ff9b::b00:1", "example.com", "localhost.example.com",
		},
	} {
		for _, host := range hosts {
			assert.Equal(t, want, egress.Policy{}.CheckHost(host, 80), host)
		}
	}
}

func TestPolicy_AllowsWhatIsListed(t *testing.T) {
	entries := []string{" Wiki.Internal ", "", "*.corp.example", "db.internal:8080", "10.1.0.0/16", "192.168.0.7:3000", "[::1]:9000", "fd00::1", "bücher.example"}
	for _, test := range []struct {
		host, addr string
		port       uint16
		allowed    bool
	}{
		{"wiki.internal.", "10.9.9.9", 443, true},
		{"evil-wiki.internal", "10.9.9.9", 443, false},
		{"a.b.corp.example", "10.9.9.9", 80, true},
		{"evilcorp.example", "10.9.9.9", 80, false},
		{"db.internal", "10.9.9.9", 8080, true},
		{"db.internal", "10.9.9.9", 8081, false},
		{"any", "::ffff:10.1.255.255", 22, true},
		{"any", "10.2.0.0", 22, false},
		{"any", "192.168.0.7", 3000, true},
		{"any", "192.168.0.7", 80, false},
		{"any", "::1", 9000, true},
		{"any", "fd00::1", 80, true},
		{"xn--bcher-kva.example", "10.9.9.9", 80, true},
	} {
		for _, allowOnly := range []bool{false, true} {
			reason := policy(t, allowOnly, entries...).Check(test.host, netip.MustParseAddr(test.addr), test.port)
			assert.Equal(t, test.allowed, reason == egress.Permitted, "%+v", test)
		}
	}
}

func TestPolicy_AllowOnlyRefusesThePublic(t *testing.T) {
	only := policy(t, true, "docs.example")
	assert.Equal(t, egress.Permitted, only.CheckHost("docs.example", 443))
	assert.Equal(t, egress.ReasonUnlisted, only.CheckHost("other.example", 443))
	assert.Equal(t, egress.ReasonUnlisted, only.CheckHost("11.0.0.0", 443))
}

func TestParsePolicy_ErrMalformed(t *testing.T) {
	for _, entry := range []string{"http://wiki.internal", "wiki.internal/path", "wiki:0", "wiki:http", "wiki:65536", "10.0.0.0/33", "*", "a b"} {
		_, err := egress.ParsePolicy([]string{entry}, false)
		assert.ErrorContains(t, err, "SB_ALLOW_HOSTS", entry)
	}
}

// FuzzParsePolicy holds that whatever is listed by name, no other name is allowed with it.
func FuzzParsePolicy(f *testing.F) {
	for _, seed := range []string{"a.example:80", "*.example", "[::1]:1", "0x7f.1", "10.0.0.0/8"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, entry string) {
		if parsed, err := egress.ParsePolicy([]string{entry}, true); err == nil {
			assert.Equal(t, egress.ReasonUnlisted, parsed.CheckHost("!", 80))
			parsed.CheckHost(entry, 80)
		}
	})
}
