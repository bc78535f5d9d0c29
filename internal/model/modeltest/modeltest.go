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

// Judge returns the default entailment model.
func Judge(t testing.TB) *model.Judge {
	t.Helper()
	judge, err := Models(t).Judge(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return judge
}
