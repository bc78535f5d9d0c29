package main

import (
	"os"
	"runtime/debug"
)

// gcPercent lets garbage grow to twice the live heap, which is so small that a crawl would otherwise spend much of its CPU collecting.
const gcPercent = 200

// limitMemory has the garbage collector keep to a limit. Go's own variables win.
func limitMemory(bytes int64) {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(bytes)
	}
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
}
