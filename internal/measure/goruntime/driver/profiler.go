package driver

import (
	"io"
	"os"
	"runtime"
	"runtime/pprof"
	"time"
)

// profiler takes a CPU profile of the measured iterations, if it has a path.
type profiler struct {
	path string
	file *os.File
}

// warm starts a profile that is thrown away, and returns the heap that its
// buffers take. Warm-up then runs as the measured iterations will.
func (p *profiler) warm(m *meter) (heapBytes int64, err error) {
	if p.path == "" {
		return 0, nil
	}
	runtime.GC()
	before := m.liveBytes()
	if err := pprof.StartCPUProfile(io.Discard); err != nil {
		return 0, err
	}
	time.Sleep(10 * time.Millisecond) // its goroutine allocates as it starts
	runtime.GC()
	return max(0, m.liveBytes()-before), nil
}

// keepFromNow switches to the profile that is kept, once.
func (p *profiler) keepFromNow() (err error) {
	if p.path == "" || p.file != nil {
		return nil
	}
	pprof.StopCPUProfile()
	if p.file, err = os.Create(p.path); err != nil {
		return err
	}
	return pprof.StartCPUProfile(p.file)
}

func (p *profiler) stop() error {
	if p.file == nil {
		return nil
	}
	pprof.StopCPUProfile()
	return p.file.Close()
}
