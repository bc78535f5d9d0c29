package index

import "golang.org/x/sys/cpu"

// dotStep is how many values dotAVX2 takes at a time.
const dotStep = 32

//go:noescape
func dotAVX2(a, b *byte, count int) int32

func dot(a, b Vector) int {
	whole := len(a) &^ (dotStep - 1)
	if whole == 0 || !cpu.X86.HasAVX2 {
		return plainDot(a, b)
	}
	return int(dotAVX2(&a[0], &b[0], whole)) + plainDot(a[whole:], b[whole:])
}
