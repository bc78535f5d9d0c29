package launcher

import (
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	profilePrefix = "sb-profile-"
	lockName      = "sb.lock"
	// unlockedGrace is far longer than a new profile takes to get its lock.
	unlockedGrace = time.Minute
	// removeAttempts, removePause apart, outlast a dying browser's last writes.
	removeAttempts = 20
	removePause    = 50 * time.Millisecond
)

// profile is a browser's folder. Its owner holds a lock on a file in it, which
// the system releases however the owner ends.
type profile struct {
	dir  string
	lock *os.File
}

func newProfile() (*profile, error) {
	dir, err := os.MkdirTemp("", profilePrefix)
	if err != nil {
		return nil, err
	}
	lock, err := createLocked(filepath.Join(dir, lockName))
	if err != nil {
		os.RemoveAll(dir)
		return nil, err
	}
	return &profile{dir: dir, lock: lock}, nil
}

// remove leaves what it cannot delete to the next sweep.
func (p *profile) remove() {
	p.lock.Close()
	for range removeAttempts {
		if os.RemoveAll(p.dir) == nil {
			return
		}
		time.Sleep(removePause)
	}
}

// sweepProfiles removes the profiles of services that were killed, and spares those of live ones.
func sweepProfiles() {
	entries, _ := os.ReadDir(os.TempDir()) // An unreadable folder has nothing of ours.
	for _, entry := range entries {
		if dir := filepath.Join(os.TempDir(), entry.Name()); entry.IsDir() && strings.HasPrefix(entry.Name(), profilePrefix) && isAbandoned(dir) {
			os.RemoveAll(dir)
		}
	}
}

func isAbandoned(dir string) bool {
	lock := filepath.Join(dir, lockName)
	if _, err := os.Lstat(lock); err == nil {
		return !isLocked(lock)
	}
	info, err := os.Lstat(dir)
	return err == nil && time.Since(info.ModTime()) > unlockedGrace
}
