package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// headroom is how much garbage may gather before it is collected. The live heap
	// is so small that a crawl would otherwise spend a tenth of its CPU on that.
	headroom = 48 << 20
	// leastHeap is the size below which Go's pacing no longer looks at the live heap.
	leastHeap = 4 << 20
	// A process is at rest when it allocates less than a small page does in restTime,
	// which is longer than the pause between a caller's requests.
	restBytes, restTime = 1 << 20, 2 * time.Second
)

// keepHeadroom sets the collector's pace, now and after each of its runs. A heap larger than the headroom gets Go's default.
func keepHeadroom() {
	debug.SetGCPercent(int(max(100, 100*headroom/max(measure("/gc/heap/live:bytes"), leastHeap))))
	// An object with a pointer shares its memory with no other, so the next run frees it.
	runtime.AddCleanup(new(*byte), func(struct{}) { keepHeadroom() }, struct{}{})
}

// releaseAtRest gives the headroom back to the system whenever work has ended.
func releaseAtRest() {
	var before, released uint64
	for range time.Tick(restTime) {
		allocated := measure("/gc/heap/allocs:bytes")
		if allocated-before < restBytes && allocated-released > leastHeap {
			debug.FreeOSMemory()
			released = allocated
		}
		before = allocated
	}
}

func measure(name string) uint64 {
	samples := []metrics.Sample{{Name: name}}
	metrics.Read(samples)
	return samples[0].Value.Uint64()
}
