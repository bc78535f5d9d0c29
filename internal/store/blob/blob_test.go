package blob_test

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/store/blob"
	"semantic-browser/internal/store/storetest"
)

func open(t *testing.T) blob.Bucket {
	t.Helper()
	bucket, err := blob.Open(t.Context(), cmp.Or(storetest.BlobURL(), "file://"+t.TempDir()))
	require.NoError(t, err)
	require.NoError(t, bucket.Ping(t.Context()))
	return bucket
}

func TestBucket(t *testing.T) {
	bucket := open(t)

	t.Run("it gives back what it was given until that is deleted", func(t *testing.T) {
		for key, data := range map[string][]byte{"a": {}, "b/c/d.json.zst": {0, 255}, "é +%2F?#/x": bytes.Repeat([]byte("large"), 1<<20)} {
			require.NoError(t, bucket.Put(t.Context(), key, data))
			got, err := bucket.Get(t.Context(), key)
			require.NoError(t, err)
			assert.True(t, bytes.Equal(data, got), key)

			for range 2 {
				require.NoError(t, bucket.Delete(t.Context(), key))
			}
			_, err = bucket.Get(t.Context(), key)
			require.ErrorIs(t, err, blob.ErrNotFound)
		}
	})

	t.Run("another prefix or folder holds nothing of it", func(t *testing.T) {
		require.NoError(t, bucket.Put(t.Context(), "mine", []byte("x")))
		_, err := open(t).Get(t.Context(), "mine")
		assert.ErrorIs(t, err, blob.ErrNotFound)
	})

	t.Run("a reader sees all of a write or none", func(t *testing.T) {
		data := make([]byte, 2<<20)
		var writing sync.WaitGroup
		defer writing.Wait()
		writing.Go(func() { assert.NoError(t, bucket.Put(t.Context(), "racing", data)) })
		got, err := []byte(nil), blob.ErrNotFound
		for errors.Is(err, blob.ErrNotFound) && !t.Failed() {
			got, err = bucket.Get(t.Context(), "racing")
		}
		require.NoError(t, err)
		assert.Equal(t, len(data), len(got))
	})
}

func TestOpenRefusesABadURL(t *testing.T) {
	// Were one accepted, it would still go nowhere.
	const endpoint = "endpoint=http://no+host"
	for address, want := range map[string]string{
		"/var/artifacts":                         "must start with s3:// or file://",
		"s3://%zz":                               "malformed",
		"file://artifacts":                       "whole path",
		"file:artifacts":                         "whole path",
		"s3://key:secret@bucket?" + endpoint:     "AWS_SECRET_ACCESS_KEY",
		"s3://bucket?regoin=eu-west&" + endpoint: `not "regoin"`,
		"s3://bucket?" + endpoint:                "bad endpoint",
	} {
		_, err := blob.Open(t.Context(), address)
		require.ErrorContains(t, err, want, address)
		assert.NotContains(t, err.Error(), "secret")
	}
}

func TestOpenDirRemovesOnlyAbandonedDrafts(t *testing.T) {
	root := t.TempDir()
	abandoned, recent := filepath.Join(root, "drafts", "abandoned"), filepath.Join(root, "drafts", "recent")
	require.NoError(t, os.Mkdir(filepath.Dir(recent), 0o700))
	require.NoError(t, errors.Join(os.WriteFile(abandoned, nil, 0o600), os.WriteFile(recent, nil, 0o600)))
	require.NoError(t, os.Chtimes(abandoned, time.Time{}, time.Now().Add(-2*time.Hour)))

	_, err := blob.OpenDir(root)
	require.NoError(t, err)
	assert.NoFileExists(t, abandoned)
	assert.FileExists(t, recent)
}
