package sampler

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"syscall"
)

// fileVersion changes when a file is rebuilt, even in place.
type fileVersion struct {
	device, inode uint64
	sizeBytes     int64
	changed       syscall.Timespec
}

// cache spares every fork after a program's first the reading of its symbols. It holds nil for a file that is not Go.
var cache struct {
	sync.Mutex
	symbols map[fileVersion]*symbols
}

// maxCached bounds the cache, at a few KiB a file, under a command that builds programs without end.
const maxCached = 1024

// symbolsOfMapped reads the file that a process has mapped. It returns nil if that is not Go.
func symbolsOfMapped(pid uint32, path string, inode uint64) (*symbols, error) {
	// The link reaches a program that has been deleted, or is in another mount namespace.
	link := fmt.Sprintf("/proc/%d/exe", pid)
	cause := errors.New("it was deleted or replaced before it could be read")
	for _, candidate := range []string{path, link} {
		f, version, err := openVersion(candidate)
		if errors.Is(err, os.ErrPermission) {
			cause = os.ErrPermission
		}
		if err != nil {
			continue
		}
		defer f.Close()
		// Some layered file systems give the kernel's record another inode than they give stat.
		if version.inode == inode || candidate == link && isNamed(f, path) {
			return cachedSymbols(f, version)
		}
	}
	return nil, cause
}

func isNamed(f *os.File, path string) bool {
	name, err := os.Readlink(fmt.Sprintf("/proc/self/fd/%d", f.Fd()))
	return err == nil && strings.TrimSuffix(name, " (deleted)") == path
}

func openVersion(path string) (*os.File, fileVersion, error) {
	// The path may by now be a pipe's, which must not hold up the reader.
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, fileVersion{}, err
	}
	var stat syscall.Stat_t
	if err := syscall.Fstat(int(f.Fd()), &stat); err != nil {
		return nil, fileVersion{}, errors.Join(err, f.Close())
	}
	return f, fileVersion{uint64(stat.Dev), stat.Ino, stat.Size, stat.Ctim}, nil //nolint:unconvert // it is 32 bits on some processors
}

func cachedSymbols(f *os.File, version fileVersion) (*symbols, error) {
	cache.Lock()
	defer cache.Unlock()
	if s, found := cache.symbols[version]; found {
		return s, nil
	}
	s, err := readSymbols(f)
	if err != nil {
		return nil, err
	}
	if cache.symbols == nil || len(cache.symbols) >= maxCached {
		cache.symbols = map[fileVersion]*symbols{}
	}
	cache.symbols[version] = s
	return s, nil
}
