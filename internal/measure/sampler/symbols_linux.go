package sampler

import (
	"bytes"
	"cmp"
	"debug/elf"
	"debug/gosym"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sort"
	"strings"
	"sync"
	"syscall"

	"github.com/gcbench/gcbench/internal/measure/gostack"
)

// symbols is the few dozen functions of a Go binary that give an activity away, in order.
// They are placed by offset in the file, which is the same wherever it is loaded.
type symbols struct{ functions []function }

type function struct {
	start, end uint64
	activity   gostack.Activity
}

func (s *symbols) at(offset uint64) gostack.Activity {
	i := sort.Search(len(s.functions), func(i int) bool { return s.functions[i].end > offset })
	if i < len(s.functions) && s.functions[i].start <= offset {
		return s.functions[i].activity
	}
	return gostack.Application
}

// readSymbols reads the runtime's own table of functions, which stripping leaves. It returns nil for a file that is not Go.
func readSymbols(r io.ReaderAt) (s *symbols, err error) {
	// Neither debug package promises to survive a damaged file.
	defer func() {
		if problem := recover(); problem != nil {
			s, err = nil, fmt.Errorf("its symbols are damaged (%v)", problem)
		}
	}()
	f, err := elf.NewFile(r)
	if err != nil {
		return nil, fmt.Errorf("it is not an ELF file (%w)", err)
	}
	section := tableSection(f)
	if section == nil && f.Section(".go.buildinfo") == nil {
		return nil, nil
	}
	if f.Machine != elf.EM_X86_64 && f.Machine != elf.EM_AARCH64 {
		return nil, errors.New("Go keeps no frame pointers on its processor") //nolint:staticcheck // Go is a name
	}
	parsed, err := parseTable(f, section)
	if err != nil {
		return nil, err
	}
	s = &symbols{}
	marks := false
	for _, fn := range parsed.Funcs {
		if activity := gostack.Of(fn.Name); activity != gostack.Application {
			if segment := segmentAt(f, fn.Entry); segment != nil {
				toOffset := segment.Off - segment.Vaddr
				s.functions = append(s.functions, function{fn.Entry + toOffset, fn.End + toOffset, activity})
				marks = marks || activity == gostack.Marking
			}
		}
	}
	if !marks {
		return nil, errors.New("its symbols do not name Go's collector")
	}
	return s, nil
}

func tableSection(f *elf.File) *elf.Section {
	return cmp.Or(f.Section(".gopclntab"), f.Section(".data.rel.ro.gopclntab"))
}

func parseTable(f *elf.File, section *elf.Section) (*gosym.Table, error) {
	table, address, err := findTable(f, section)
	if err != nil {
		return nil, err
	}
	text, err := textStart(f, table, address)
	if err != nil {
		return nil, err
	}
	return gosym.NewTable(nil, gosym.NewLineTable(table, text))
}

func segmentAt(f *elf.File, address uint64) *elf.Prog {
	for _, p := range f.Progs {
		if p.Type == elf.PT_LOAD && p.Vaddr <= address && address < p.Vaddr+p.Filesz {
			return p
		}
	}
	return nil
}

// The table's first word gives its format. From Go 1.18, addresses in it count from the start of Go's code.
const magicGo118, magicGo120 = 0xfffffff0, 0xfffffff1

func findTable(f *elf.File, section *elf.Section) (table []byte, address uint64, err error) {
	if section != nil {
		table, err = section.Data()
		return table, section.Addr, err
	}
	// Before Go 1.26, a C linker merges a position-independent program's table into this section.
	section = f.Section(".data.rel.ro")
	if section != nil {
		data, err := section.Data()
		if err != nil {
			return nil, 0, err
		}
		instructionBytes := byte(1)
		if f.Machine == elf.EM_AARCH64 {
			instructionBytes = 4
		}
		for _, magic := range []uint32{magicGo120, magicGo118} {
			const pointerBytes = 8
			header := append(binary.LittleEndian.AppendUint32(nil, magic), 0, 0, instructionBytes, pointerBytes)
			if at := bytes.Index(data, header); at >= 0 {
				return data[at:], section.Addr + uint64(at), nil
			}
		}
	}
	return nil, 0, errors.New("it has no table of Go functions")
}

// textStart finds runtime.text. With cgo it is not the start of .text, and assuming so would name the wrong functions.
func textStart(f *elf.File, table []byte, tableAddress uint64) (uint64, error) {
	// These are the offsets of textStart in the runtime's pcHeader, and of text in its moduledata.
	const inHeader, inModule = 24, 176
	var text uint64
	magic := binary.LittleEndian.Uint32(table)
	switch module := f.Section(".go.module"); {
	case magic != magicGo118 && magic != magicGo120:
		return 0, nil // the addresses are whole
	case module == nil: // before Go 1.26
		text = pointerAt(f, tableAddress+inHeader)
	case pointerAt(f, module.Addr) == tableAddress:
		text = pointerAt(f, module.Addr+inModule)
	}
	if segment := segmentAt(f, text); text == 0 || segment == nil || segment.Flags&elf.PF_X == 0 {
		return 0, errors.New("the start of its Go code cannot be found; a newer gcbench may know its version of Go")
	}
	return text, nil
}

// pointerAt reads a pointer as it would be with the file loaded at 0, or returns 0.
func pointerAt(f *elf.File, address uint64) uint64 {
	var word [8]byte
	if segment := segmentAt(f, address); segment != nil {
		_, _ = segment.ReadAt(word[:], int64(address-segment.Vaddr)) // what is not read stays 0
	}
	if pointer := binary.LittleEndian.Uint64(word[:]); pointer != 0 {
		return pointer
	}
	// Some linkers leave the value to a relocation: an address, a type and an addend.
	for _, section := range f.Sections {
		if section.Type != elf.SHT_RELA { //nolint:misspell // relocations with addends
			continue
		}
		data, _ := section.Data() // as above
		for entry := range slices.Chunk(data, 24) {
			if binary.LittleEndian.Uint64(entry) == address {
				return binary.LittleEndian.Uint64(entry[16:])
			}
		}
	}
	return 0
}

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
