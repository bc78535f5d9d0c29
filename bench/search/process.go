package main

import (
	"fmt"
	"os"
	"strings"
	"time"
)

// cpuTimeOf is zero for a process that cannot be read.
func cpuTimeOf(pid int) time.Duration {
	const tick, userTimeField = 10 * time.Millisecond, 11
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	_, afterName, _ := strings.Cut(string(stat), ") ")
	fields := strings.Fields(afterName)
	var user, system time.Duration
	if len(fields) > userTimeField {
		_, _ = fmt.Sscan(strings.Join(fields[userTimeField:], " "), &user, &system)
	}
	return (user + system) * tick
}

// residentMegabytes leaves out mapped files, whose pages the kernel may take back.
func residentMegabytes(pid int) int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, value, _ := strings.Cut(string(status), "RssAnon:")
	var kilobytes int
	_, _ = fmt.Sscan(value, &kilobytes)
	return kilobytes >> 10
}
