//go:build !(amd64 || arm64) || purego

package tagger

func multiply(l *layer, dst, src []int16, stride int) { multiplyPortable(l, dst, src, stride) }
