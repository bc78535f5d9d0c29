package app

import (
	"fmt"
	"strings"

	"github.com/spf13/pflag"
	"golang.org/x/net/http/httpguts"

	"semantic-browser/internal/front/httpapi"
	"semantic-browser/internal/tenant"
)

// authGateway is the value of Auth that leaves callers to a gateway.
const authGateway = "gateway"

// Callers holds the settings of who may call, and as which tenant.
type Callers struct {
	APIKeys, ReadKeys []string
	// TenantKeys and TenantReadKeys are each name=key.
	TenantKeys, TenantReadKeys []string
	Auth, TenantHeader         string
	CORSOrigins                []string
	RateLimit                  float64
}

func (c *Callers) bind(flags *pflag.FlagSet) {
	flags.Var(list{&c.APIKeys}, "api-keys", "keys that may do everything")
	flags.Var(list{&c.ReadKeys}, "read-keys", "keys that may only search")
	flags.Var(list{&c.TenantKeys}, "tenant-keys", "name=key for each key that may do everything within its tenant")
	flags.Var(list{&c.TenantReadKeys}, "tenant-read-keys", "name=key for each key that may only search its tenant")
	flags.StringVar(&c.Auth, "auth", "", "\"gateway\" if a gateway checks callers, so that no key is needed")
	flags.StringVar(&c.TenantHeader, "tenant-header", "", "`header` in which that gateway names the tenant")
	flags.Var(list{&c.CORSOrigins}, "cors-origins", "origins whose pages may call, or *")
	flags.Float64Var(&c.RateLimit, "rate-limit", 0, "`requests` a second for each key (default no limit)")
}

func (c *Callers) validate() error {
	if c.Auth = strings.ToLower(c.Auth); c.Auth != "" && c.Auth != authGateway {
		return fmt.Errorf("SB_AUTH is %q; set it to gateway, or leave it out", c.Auth)
	}
	if c.TenantHeader != "" && !httpguts.ValidHeaderFieldName(c.TenantHeader) {
		return fmt.Errorf("SB_TENANT_HEADER is %q; give a header's name, such as X-Tenant", c.TenantHeader)
	}
	_, err := c.keys()
	return err
}

// keys returns them all. Its errors quote no part of an entry, which may be a key in the wrong place.
func (c Callers) keys() (keys []httpapi.Key, err error) {
	type listed struct {
		key     httpapi.Key
		setting string
	}
	seen := map[string]listed{}
	for _, setting := range []struct {
		name            string
		entries         []string
		named, readOnly bool
	}{
		{"SB_API_KEYS", c.APIKeys, false, false},
		{"SB_READ_KEYS", c.ReadKeys, false, true},
		{"SB_TENANT_KEYS", c.TenantKeys, true, false},
		{"SB_TENANT_READ_KEYS", c.TenantReadKeys, true, true},
	} {
		for i, entry := range setting.entries {
			key := httpapi.Key{Secret: entry, ReadOnly: setting.readOnly}
			if setting.named {
				name, secret, _ := strings.Cut(entry, "=")
				key.Tenant, key.Secret = strings.TrimSpace(name), strings.TrimSpace(secret)
				if key.Secret == "" || tenant.CheckName(key.Tenant) != nil {
					return nil, fmt.Errorf("entry %d of %s is not name=key; a name is %s", i+1, setting.name, tenant.NameRule)
				}
			}
			if first, isSeen := seen[key.Secret]; isSeen && first.key != key {
				return nil, fmt.Errorf("a key is in both %s and %s, at entry %d; give each key one tenant and one right, as read keys are public",
					first.setting, setting.name, i+1)
			}
			seen[key.Secret] = listed{key, setting.name}
			keys = append(keys, key)
		}
	}
	return keys, nil
}

func (c Callers) access() httpapi.Access {
	keys, _ := c.keys() // Listen has refused bad ones.
	access := httpapi.Access{Keys: keys, Gateway: c.Auth == authGateway, CORSOrigins: c.CORSOrigins, RateLimit: c.RateLimit}
	if access.Gateway {
		access.TenantHeader = c.TenantHeader
	}
	return access
}
