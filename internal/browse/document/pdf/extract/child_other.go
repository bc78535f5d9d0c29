//go:build !linux

package extract

import "os/exec"

// startLimited starts a child. Only Linux can bound its memory.
func startLimited(command *exec.Cmd) error { return command.Start() }
