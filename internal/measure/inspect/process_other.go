//go:build !linux

package inspect

import "errors"

// Open says that it is not possible here.
func Open(int) (*Process, error) {
	return nil, errors.New("reading a running process needs Linux; give its /metrics or pprof URL, or its GC log")
}
