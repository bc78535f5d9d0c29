package egress

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"semantic-browser/internal/page"
)

// gatewayStatuses are those with which a proxy forbids a site, or says that it could not reach it.
var gatewayStatuses = []int{http.StatusForbidden, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout}

// isProxysOwn tells a proxy's refusal from a site's. A proxy must add Via to
// what it passes on (RFC 9110, section 7.6.3), and may mark what it made itself.
func isProxysOwn(answer head) bool {
	switch status := answer.status(); {
	case status < http.StatusBadRequest:
		return false
	case status == http.StatusProxyAuthRequired, answer.get("X-Squid-Error") != "", strings.Contains(answer.get("Proxy-Status"), "error="): // RFC 9209
		return true
	default:
		return answer.get("Via") == "" && (slices.Contains(gatewayStatuses, status) || strings.HasPrefix(answer.get("Server"), "tinyproxy"))
	}
}

// refusal leaves the proxy's own words out, since they may quote the credentials.
func (c *carriage) refusal(status int) *page.Error {
	mend := "check the address, and that the site is up"
	switch {
	case status == http.StatusProxyAuthRequired, status == http.StatusUnauthorized:
		mend = "check the user and password in the setting, which are sent as Basic authentication"
	case status < http.StatusInternalServerError:
		mend = "have the proxy allow that host and port, or add the host to SB_NO_PROXY"
	}
	return c.blame(fmt.Sprintf("answered %s; %s", strings.TrimSpace(fmt.Sprint(status, " ", http.StatusText(status))), mend))
}

func (c *carriage) blame(fault string) *page.Error {
	return page.Errorf(page.CodeTargetUnreachable, "%s was not reached: the proxy (SB_PROXY_URL) %s", c.to, fault)
}
