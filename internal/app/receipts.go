package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"semantic-browser/internal/receipt"
	"semantic-browser/internal/store"
)

// openNotary takes the key of SB_RECEIPT_KEY as PEM, or as the path of a file that holds that.
func openNotary(ctx context.Context, kept *store.Store, setting string) (*receipt.Notary, error) {
	if setting == "" {
		return receipt.Open(ctx, kept, nil)
	}
	text := []byte(setting)
	if !strings.Contains(setting, "-----BEGIN") {
		var err error
		if text, err = os.ReadFile(setting); err != nil {
			// The error would repeat the setting, which may be a key in another form.
			return nil, errors.New("SB_RECEIPT_KEY is neither a private key in PEM nor a file that can be read")
		}
	}
	key, err := receipt.ParseKey(text)
	if err != nil {
		return nil, fmt.Errorf("SB_RECEIPT_KEY: %w", err)
	}
	return receipt.Open(ctx, kept, key)
}
