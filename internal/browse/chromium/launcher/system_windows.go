package launcher

import (
	"os"
	"os/exec"
)

// On Windows a browser keeps its children in a job, and they end with it.
func contain(*exec.Cmd)  {}
func endDescendants(int) {}
func groupOf(int) int    { return 0 }

// An open file cannot be removed on Windows, which is all the lock that is needed.
func createLocked(path string) (*os.File, error) { return os.Create(path) }
func isLocked(path string) bool                  { return os.Remove(path) != nil }
