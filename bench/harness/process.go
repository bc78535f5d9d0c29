package harness

import (
	"time"

	"github.com/prometheus/procfs"
)

// clockTick is the unit of CPU time in /proc.
const clockTick = 10 * time.Millisecond

// Usage is what a process and its descendants hold and have used.
type Usage struct {
	Processes, Zombies, Descriptors int
	// Memory is the proportional set size in bytes, which counts shared pages once.
	// It rises when an unrelated program that shared a library ends.
	Memory int
	// Anonymous is the bytes that no file backs, which no other program affects.
	Anonymous int
	// CPU includes that of descendants that have ended.
	CPU time.Duration
}

// Family returns a process and its descendants, parents first.
func Family(pid int) ([]procfs.Proc, error) {
	root, err := procfs.NewProc(pid)
	if err != nil {
		return nil, err
	}
	all, err := procfs.AllProcs()
	if err != nil {
		return nil, err
	}
	children := map[int][]procfs.Proc{}
	for _, process := range all {
		if stat, err := process.Stat(); err == nil {
			children[stat.PPID] = append(children[stat.PPID], process)
		}
	}
	family := []procfs.Proc{root}
	for i := 0; i < len(family); i++ {
		family = append(family, children[family[i].PID]...)
	}
	return family, nil
}

// UsageOf measures a process and its descendants. One that ends meanwhile is left out.
func UsageOf(pid int) (Usage, error) {
	family, err := Family(pid)
	var usage Usage
	for _, process := range family {
		stat, err := process.Stat()
		if err != nil {
			continue
		}
		usage.Processes++
		usage.CPU += time.Duration(int(stat.UTime+stat.STime)+stat.CUTime+stat.CSTime) * clockTick
		if stat.State == "Z" {
			usage.Zombies++
		}
		if memory, err := process.ProcSMapsRollup(); err == nil {
			usage.Memory += int(memory.Pss)
			usage.Anonymous += int(memory.Anonymous)
		}
		if descriptors, err := process.FileDescriptorsLen(); err == nil {
			usage.Descriptors += descriptors
		}
	}
	return usage, err
}

// PeakMemory is the most bytes that a process, without its descendants, has had resident.
func PeakMemory(pid int) (int, error) {
	process, err := procfs.NewProc(pid)
	if err != nil {
		return 0, err
	}
	status, err := process.NewStatus()
	return int(status.VmHWM), err
}

// CPUOf is the CPU time that a process and its descendants use while work runs.
func CPUOf(pid int, work func() error) (time.Duration, error) {
	before, err := UsageOf(pid)
	if err != nil {
		return 0, err
	}
	if err := work(); err != nil {
		return 0, err
	}
	after, err := UsageOf(pid)
	return after.CPU - before.CPU, err
}
