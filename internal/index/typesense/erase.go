//nolint:bodyclose // Every response goes to bodyOf, which closes it.
package typesense

import (
	"context"
	"errors"
	"net/http"
	"strings"
)

// Erase drops every collection and alias of the Index's tenant.
func (x *Index) Erase(ctx context.Context) error {
	if x.prefix == "" {
		return errors.New("typesense: the default tenant's collections cannot be told from another program's")
	}
	aliases, err := decode[struct{ Aliases []struct{ Name string } }](x.api.GetAliases(ctx))
	if err != nil {
		return err
	}
	collections, err := decode[[]collection](x.api.GetCollections(ctx))
	for _, alias := range aliases.Aliases {
		if strings.HasPrefix(alias.Name, x.prefix) {
			err = errors.Join(err, unless(http.StatusNotFound, check(x.api.DeleteAlias(ctx, alias.Name))))
		}
	}
	for _, found := range collections {
		if strings.HasPrefix(found.Name, x.prefix) {
			err = errors.Join(err, x.drop(ctx, found.Name))
		}
	}
	return err
}
