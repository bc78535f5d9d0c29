//go:build !amd64

package index

func dot(a, b Vector) int { return plainDot(a, b) }
