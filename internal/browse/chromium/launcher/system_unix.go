//go:build unix

package launcher

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
)

// contain gives the browser a process group of its own. It can then be ended
// whole, through a wrapper script too, and Ctrl-C leaves it to finish its pages.
// If the service is killed, the browser sees its pipe close, and exits.
func contain(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}

// endDescendants kills what is left of a browser's group, and reaps those that
// fell to this process because it is the init of a container.
func endDescendants(group int) {
	_ = syscall.Kill(-group, syscall.SIGKILL) // The group is usually empty by now.
	for {
		if _, err := syscall.Wait4(-group, nil, 0, nil); err != nil && !errors.Is(err, syscall.EINTR) {
			return
		}
	}
}

// createLocked locks the file before it gets its name, so no sweep sees it unlocked.
func createLocked(path string) (*os.File, error) {
	file, err := os.Create(path + ".new")
	if err != nil {
		return nil, err
	}
	if err := errors.Join(syscall.Flock(int(file.Fd()), syscall.LOCK_EX), os.Rename(file.Name(), path)); err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}

func isLocked(path string) bool {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return true
	}
	defer file.Close()
	return syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) != nil
}

func groupOf(pid int) int {
	group, _ := syscall.Getpgid(pid) // A process that is gone is in no group.
	return group
}
