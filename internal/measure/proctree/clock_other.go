//go:build !linux

package proctree

func cpuNs(int) int64 { return 0 }
