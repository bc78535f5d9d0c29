//go:build purego || !(amd64 || arm64)

package tensor

func supported() []kernels { return []kernels{portable} }
