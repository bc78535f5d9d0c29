package egress

import (
	"context"
	"net/netip"
	"time"

	"semantic-browser/internal/page"
)

const (
	// proxiedLookupTimeout is short, since where only the proxy resolves names a look-up may never be answered.
	proxiedLookupTimeout = 2 * time.Second
	// A name that went unanswered is not asked for again for unansweredAge, which
	// spares a crawl that wait at each page. maxUnanswered covers the hosts of many pages.
	unansweredAge = 5 * time.Minute
	maxUnanswered = 1024
)

// route returns the addresses to dial, or none if the upstream proxy is to be
// asked. It looks a name up once, so that a second answer cannot replace the checked one.
func (g *Guard) route(ctx context.Context, to destination) ([]netip.Addr, error) {
	policy, upstream := g.config.Policy, g.config.Upstream
	if reason := policy.CheckHost(to.host, to.port); reason != Permitted {
		return nil, g.refuse(to, reason)
	}
	addrs, err := g.addressesOf(ctx, to)
	if err != nil {
		return nil, page.Errorf(page.CodeTargetUnreachable, "the name %s was not found; check its spelling", to.host).Because(err)
	}
	var reason Reason
	if upstream.carries(to, addrs...) {
		addrs, reason = nil, policy.CheckProxied(to.host, addrs, to.port)
	} else {
		addrs, reason = policy.filter(to.host, addrs, to.port)
	}
	if reason != Permitted {
		return nil, g.refuse(to, reason)
	}
	return addrs, nil
}

// addressesOf returns none, and no error, for a name that the proxy may know although we do not.
func (g *Guard) addressesOf(ctx context.Context, to destination) ([]netip.Addr, error) {
	if known := knownAddresses(to.host); known != nil {
		return known, nil
	}
	if !g.config.Upstream.carries(to) || !hostName.MatchString(to.host) {
		return g.config.Lookup(ctx, to.host)
	}
	if asked, ok := g.unanswered.Get(to.host); ok && time.Since(asked) < unansweredAge {
		return nil, nil
	}
	asked := time.Now()
	brief, cancel := context.WithTimeout(ctx, proxiedLookupTimeout)
	defer cancel()
	addrs, err := g.config.Lookup(brief, to.host)
	if err != nil && ctx.Err() == nil && time.Since(asked) >= proxiedLookupTimeout {
		g.unanswered.Add(to.host, asked)
	}
	return addrs, ctx.Err()
}
