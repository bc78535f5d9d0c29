package tabs

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"

	"semantic-browser/internal/page"
	"semantic-browser/internal/tenant"
)

// ForwardedHeader marks a call from another replica, which is never forwarded again.
const ForwardedHeader = "SB-Forwarded"

const (
	// dialTimeout is ample within one network.
	dialTimeout = 5 * time.Second
	// forwardTimeout covers a wait for the tab's turn, the actions, and reading the page.
	forwardTimeout = 3 * page.MaxActionTime
)

// replicas reaches the addresses that operators set, so it needs no guard. It follows no redirect, as it
// carries a caller's key, and keeps no connection, so that a replica that has gone is known by the dial.
var replicas = &http.Client{
	Timeout:       forwardTimeout,
	Transport:     &http.Transport{DialContext: (&net.Dialer{Timeout: dialTimeout}).DialContext, DisableKeepAlives: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Replica says how replicas call one another.
type Replica struct {
	// Address is the URL at which the others reach this one, or empty.
	Address string
	// TenantHeader is the header that names the tenant, if a gateway's does.
	TenantHeader string
}

type forwardedKey struct{}

// WithForwarded marks the context of a call that has ForwardedHeader.
func WithForwarded(ctx context.Context) context.Context {
	return context.WithValue(ctx, forwardedKey{}, true)
}

func isForwarded(ctx context.Context) bool { return ctx.Value(forwardedKey{}) != nil }

// Remote is a tab that another replica holds.
type Remote struct{ address, tenantHeader, key, id string }

func (r *Remote) Error() string { return "the tab is held by " + r.address }

// Call sends a request to a route below the tab's own, as its caller, and decodes the answer into reply unless that is nil.
func (r *Remote) Call(ctx context.Context, method, route string, request, reply any) error {
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}
	call, err := http.NewRequestWithContext(ctx, method, r.address+"/v1/tabs/"+url.PathEscape(r.id)+route, bytes.NewReader(body))
	if err != nil {
		return err
	}
	call.Header.Set("Content-Type", "application/json")
	call.Header.Set("X-API-Key", r.key)
	if r.tenantHeader != "" {
		call.Header.Set(r.tenantHeader, tenant.Of(ctx))
	}
	call.Header.Set(ForwardedHeader, "true")
	response, err := replicas.Do(call)
	if failure, ok := errors.AsType[*net.OpError](err); ctx.Err() != nil {
		return ctx.Err()
	} else if ok && failure.Op == "dial" {
		return gone(page.CodeTabLost, endedUnreachable, "the tab was lost, as the replica that held it does not answer").Because(err)
	} else if err != nil {
		return page.Errorf(page.CodeTimeout, "the replica that holds the tab did not finish its reply; the actions may have run, so look before you repeat them").Because(err)
	}
	defer response.Body.Close()
	if response.StatusCode < http.StatusMultipleChoices {
		if reply == nil {
			return nil
		}
		return json.NewDecoder(response.Body).Decode(reply)
	}
	failure := &page.Error{RetryAfter: retryAfter}
	if json.NewDecoder(response.Body).Decode(failure) != nil || failure.Code == "" {
		return fmt.Errorf("%s answered %d, and is no replica; check its SB_ADVERTISE_URL", r.address, response.StatusCode)
	}
	return failure
}
