// Package collectors is gcbench's collector model, and the interface that a
// collector plugs in to it by.
//
// The model is a simulator that really collects. A workload allocates, loads
// and stores in a [Heap] from the threads of a [Machine], which share virtual
// cores in virtual time. A [Collector] places the objects, traces them, moves
// or frees them, and charges each piece of [Work] to the [Thread] that did it.
// [Tracer], [Space], [Slabs] and [RememberedSet] are parts to build one from.
//
// The package reads no clock and no file: the same job gives the same result.
package collectors

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/gcbench/gcbench/internal/model/program"
)

// Collector manages the heap of one machine.
//
// Only one thread runs at a time, and another takes over only when it polls,
// waits or sleeps. So a collector needs no locks, but must expect its state to
// have changed after any of those.
type Collector interface {
	// Allocate finds room, and gives the object its address. It returns false
	// if there is none. It may wait or collect, but only before it places the object.
	Allocate(t *Thread, a Allocation) bool
	// Reclaim makes room after Allocate failed, by collecting or by waiting for
	// a cycle. attempt counts its calls for this allocation from 0. It returns
	// false to give up: the fork is then out of memory.
	Reclaim(t *Thread, a Allocation, attempt int) bool
	// Collect runs a whole cycle over the whole heap, and returns when it has ended.
	// Under collect_every, t is not an application thread, and those run on meanwhile.
	Collect(t *Thread)
	// UsedBytes returns the part of the heap that is not free.
	UsedBytes() int64
}

// Allocation is a request for memory.
type Allocation struct {
	// Object is the new object. It is Nil for objects that die at once: they
	// take up room, but nothing will ever point at them.
	Object Ref
	Bytes  int64
	// Count is the number of objects. A run of dead ones is at most MaxRunBytes, or
	// the definition's RunBytes, so anything larger is one object.
	Count int
}

// MaxRunBytes is under every size at which a real collector treats an object as large.
const MaxRunBytes = 16 << 10

// A collector that has any of these methods is told what the program does.
// None of them may poll, wait or pause.
type (
	// StoreBarrier sees each store of a reference into an object, once it is made.
	StoreBarrier interface {
		Store(t *Thread, holder Ref, field int, old, stored Ref)
	}
	// LoadBarrier sees each load of a reference from an object.
	LoadBarrier interface {
		Load(t *Thread, holder Ref, field int, loaded Ref)
	}
	// RootBarrier sees each store into a root, once it is made.
	RootBarrier interface {
		StoreRoot(t *Thread, old, stored Ref)
	}
	// DeathWatcher is told what a programmer would know: that an object, and
	// all that it points at, will not be used again.
	DeathWatcher interface {
		Died(t *Thread, object Ref)
	}
)

// Layout is how a collector's runtime lays objects out, which sets their sizes.
type Layout uint8

// The layouts.
const (
	// CompressedRefs is the JVM's, with 4-byte references in heaps under 32 GiB.
	CompressedRefs Layout = iota
	// WideRefs is the JVM's, with 8-byte references.
	WideRefs
	// SizeClasses is Go's: no header, and sizes rounded up to a class.
	SizeClasses
)

// Properties say what kind of collector it is. The conformance suite holds it to them.
type Properties struct {
	Layout                           Layout
	Moving, Generational, Concurrent bool
	// NeverFrees marks a collector that reclaims nothing.
	NeverFrees bool
	// FreesAtOnce marks one that frees most objects as they die, and needs no cycles.
	FreesAtOnce bool
	// SoftLimit marks a collector that, like Go's, sizes its heap by GOGC and
	// runs on past its limit.
	SoftLimit bool
}

// Definition is a collector as it is registered.
type Definition struct {
	// Name is what follows "model/" in a sweep: lower-case letters, digits and hyphens.
	Name string
	// Summary is a line for 'gcbench list'.
	Summary    string
	Properties Properties
	Options    []Option
	// New makes the collector of a machine.
	New func(m *Machine) Collector

	// PricesOf names the calibrated model whose unit costs it borrows, such as "g1". By default that is the plainest with its Layout.
	PricesOf string
	// PricesNs replaces some of those.
	PricesNs map[Work]float64
	Works    []OwnWork
	Counters []Counter
	// RunBytes, if it is set, is the most that a run of dead objects may take. With 1, Allocate sees each alone. Shorter runs are slower.
	RunBytes int64
}

var registry struct {
	sync.Mutex
	definitions []Definition
}

// Register adds a collector. Call it before cli.Main. It panics if the
// definition is incomplete or its name is taken.
func Register(d Definition) {
	registry.Lock()
	defer registry.Unlock()
	switch {
	case d.Name == "" || strings.Trim(d.Name, "abcdefghijklmnopqrstuvwxyz0123456789-") != "":
		panic(fmt.Sprintf("collectors: the name %q is not lower-case letters, digits and hyphens", d.Name))
	case d.New == nil:
		panic(fmt.Sprintf("collectors: %s has no New function", d.Name))
	case slices.ContainsFunc(registry.definitions, func(other Definition) bool { return other.Name == d.Name }):
		panic(fmt.Sprintf("collectors: %s is registered twice", d.Name))
	case d.ownProblem() != "":
		panic(fmt.Sprintf("collectors: %s %s", d.Name, d.ownProblem()))
	}
	registry.definitions = append(registry.definitions, d)
}

// Registered lists the collectors, in the order of their registration.
func Registered() []Definition {
	registry.Lock()
	defer registry.Unlock()
	return slices.Clone(registry.definitions)
}

// Format is for gcbench's own use: it names the layout in the terms of a compiled workload.
func (l Layout) Format(heapBytes int64) program.Format {
	const maxCompressedBytes = 32 << 30
	switch {
	case l == SizeClasses:
		return program.Go
	case l == WideRefs || heapBytes >= maxCompressedBytes:
		return program.JVMWide
	}
	return program.JVMCompressed
}
