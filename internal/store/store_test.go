package store_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/page"
	"semantic-browser/internal/store"
	"semantic-browser/internal/store/storetest"
)

func TestOpen(t *testing.T) {
	t.Run("processes may open a new store at once", func(t *testing.T) {
		config := storetest.Config(t)
		config.Dir = filepath.Join(config.Dir, "not", "yet")
		race(t, 6, func(i int) error {
			opened, err := store.Open(t.Context(), config)
			if err != nil {
				return err
			}
			_, err = opened.Save(t.Context(), visit("p", fmt.Sprint("s", i), 0))
			return errors.Join(err, opened.Ping(t.Context()), opened.Close())
		})
		assert.Len(t, openRig(t, config).history("p"), 6)
	})

	t.Run("a newer format is refused", func(t *testing.T) {
		s := newRig(t)
		_, err := s.DB().ExecContext(t.Context(), `INSERT INTO goose_db_version (version_id, is_applied) VALUES (9000, true)`)
		require.NoError(t, err)
		_, err = store.Open(t.Context(), s.config)
		assert.ErrorContains(t, err, "version 9000")
		assert.ErrorContains(t, err, "run a newer release")
	})

	t.Run("any folder name will do", func(t *testing.T) {
		t.Chdir(t.TempDir())
		for _, dir := range []string{"a b", "a?mode=memory", "a#b", "100%41", "файлы", "file:x", "./-x/../y"} {
			openRig(t, store.Config{Dir: dir}).save(visit("p", "s1", 0))
			info, err := os.Stat(filepath.Join(dir, "catalogue.db"))
			require.NoError(t, err)
			assert.NotZero(t, info.Size(), dir)
			assert.Equal(t, os.FileMode(0o600), info.Mode(), dir)
		}
	})

	t.Run("a file that is no catalogue is refused and left as it is", func(t *testing.T) {
		const text = "Somebody's notes, which only share the name."
		path := filepath.Join(t.TempDir(), "catalogue.db")
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		_, err := store.Open(t.Context(), store.Config{Dir: filepath.Dir(path)})
		require.ErrorContains(t, err, "not a database")
		kept, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, text, string(kept))
	})

	t.Run("a bad database URL is named, and its password is not", func(t *testing.T) {
		for _, address := range []string{"mysql://me:secret@127.0.0.1/db", "postgres://me:%zzsecret@127.0.0.1/db"} {
			_, err := store.Open(t.Context(), store.Config{Dir: t.TempDir(), DatabaseURL: address})
			require.ErrorContains(t, err, "SB_DATABASE_URL")
			assert.NotContains(t, err.Error(), "secret")
		}
	})
}

func TestAVanishedVolumeIsAnOutageNotDamage(t *testing.T) {
	s := newRigOnFiles(t)
	key := s.save(visit("p", "s1", 0)).AnalysisKey
	folder := filepath.Join(s.config.Dir, "artifacts")
	require.NoError(t, os.Rename(folder, folder+".away"))

	assert.Contains(t, page.Public(s.Ping(t.Context())).Message, "the artifacts cannot be reached")
	_, err := s.Analysis(t.Context(), key)
	require.Error(t, err)
	assert.NotErrorIs(t, err, store.ErrDamaged, "the index would drop the page")
}
