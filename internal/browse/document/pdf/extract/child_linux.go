package extract

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// startLimited starts a child that has bounded memory, and dies with this process.
func startLimited(command *exec.Cmd) error {
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	if err := command.Start(); err != nil {
		return err
	}
	// This fails only if the child has ended, or has a lower limit already.
	_ = unix.Prlimit(command.Process.Pid, unix.RLIMIT_AS, &unix.Rlimit{Cur: childMemory, Max: childMemory}, nil)
	return nil
}
