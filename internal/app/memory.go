package app

import (
	"math"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

const (
	// minMemoryLimit holds the program, its models and a few ordinary pages.
	minMemoryLimit = 128 << 20
	// unknownMemory stands in where the system does not say; a small server has as much.
	unknownMemory = 4 << 30
)

// Memory returns the limit in bytes. By default that is half of the container's memory,
// or else of the machine's, which leaves the other half to Chromium.
func (s Settings) Memory() int64 {
	if s.MemoryLimit > 0 {
		return int64(min(s.MemoryLimit, math.MaxInt64))
	}
	available, err := memlimit.FromSystem()
	if err != nil {
		available = unknownMemory
	}
	if container, err := memlimit.FromCgroup(); err == nil {
		available = min(available, container)
	}
	return int64(max(available/2, minMemoryLimit))
}
