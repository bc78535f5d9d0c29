// Package tenant names the callers who must not share, and keeps each one's
// parts open for as long as they are needed.
package tenant

import (
	"context"
	"regexp"

	"semantic-browser/internal/page"
)

// Default owns what belongs to no other tenant.
const Default = "default"

// plainName is safe in a path, a Postgres schema's 63 bytes, a metric and a collection's name, and holds a UUID.
// Capitals are refused rather than folded, since a gateway may mean two tenants by them.
var plainName = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,47}$`)

// NameRule says in words which names a tenant may have.
const NameRule = "up to 48 of a to z, 0 to 9, - and _, beginning with a letter or digit"

// CheckName fails with invalid_request unless a name can be a tenant's.
func CheckName(name string) error {
	if !plainName.MatchString(name) {
		return page.Errorf(page.CodeInvalidRequest, "%.60q is no tenant's name; give %s", name, NameRule)
	}
	return nil
}

type nameKey struct{}

// With marks the work of ctx as a tenant's, so that limits are shared out and use is counted.
// The mark gives no access: a tenant's data is reached only through its own parts.
func With(ctx context.Context, name string) context.Context {
	return context.WithValue(ctx, nameKey{}, name)
}

// Of returns the tenant that ctx is marked with, or "" on a server that has no tenants.
func Of(ctx context.Context) string {
	name, _ := ctx.Value(nameKey{}).(string)
	return name
}
