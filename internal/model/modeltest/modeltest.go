// Package modeltest gives tests the real models.
package modeltest

import (
	"os"
	"sync"
	"testing"

	"semantic-browser/internal/model"
)

var shared = sync.OnceValue(func() *model.Models { return model.Open(model.Options{Dir: os.Getenv("SB_MODELS_DIR")}) })

// Models returns the default models, which all of a program's tests share.
// It fails the test if they are not installed; `make test` installs them.
func Models(t testing.TB) *model.Models {
	t.Helper()
	if err := shared().Check(); err != nil {
		t.Fatal(err)
	}
	return shared()
}
