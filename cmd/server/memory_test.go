package main

import (
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestKeepHeadroom_FollowsTheLiveHeap(t *testing.T) {
	awaitPace := func(wanted func(percent uint64) bool, why string) {
		t.Helper()
		assert.Eventually(t, func() bool {
			runtime.GC()
			return wanted(measure("/gc/gogc:percent"))
		}, time.Minute, 10*time.Millisecond, why)
	}
	keepHeadroom()

	large := make([]byte, 2*headroom)
	awaitPace(func(percent uint64) bool { return percent == 100 }, "a large heap gets Go's default")
	runtime.KeepAlive(large)
	awaitPace(func(percent uint64) bool { return percent > 100 }, "a small heap is collected less often")
}
