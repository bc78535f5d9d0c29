package store_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/store"
)

func TestCheckNamesWhatIsWrongWithAFile(t *testing.T) {
	hashed := newRig(t)
	hashed.save(visit("p", "s1", 0))
	hashed.save(visit("p", "s2", 1))
	for name, s := range map[string]rig{"ByHash": hashed, "ByDecoding": thaw(t, "testdata/format-4", 4)} {
		files, err := s.Files(t.Context())
		require.NoError(t, err)
		require.Len(t, files, 4)
		check := func(file store.File) string {
			fault, err := s.Check(t.Context(), file)
			require.NoError(t, err)
			return fault
		}
		var snapshots []store.File
		for _, file := range files {
			assert.Empty(t, check(file), name)
			assert.Equal(t, name == "ByHash", file.SHA256 != "")
			if file.SnapshotID != "" {
				snapshots = append(snapshots, file)
			}
		}

		bucket, file := s.bucket(), snapshots[0]
		other, err := bucket.Get(t.Context(), snapshots[1].Key)
		require.NoError(t, err)
		for _, damaged := range [][]byte{other, other[:len(other)/2], {}} {
			require.NoError(t, bucket.Delete(t.Context(), file.Key))
			assert.Equal(t, "is missing", check(file), name)
			require.NoError(t, bucket.Put(t.Context(), file.Key, damaged))
			assert.NotEmpty(t, check(file), name)
		}
	}
}
