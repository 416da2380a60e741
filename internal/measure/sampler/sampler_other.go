//go:build !linux

package sampler

import (
	"errors"

	"github.com/gcbench/gcbench/internal/logs/profiles"
)

// Sampler samples nothing on this system.
type Sampler struct{}

// Follow says that sampling is not possible here.
func Follow(int) (*Sampler, error) {
	return nil, errors.New("sampling a program from outside needs Linux")
}

// FollowLightly says the same.
func FollowLightly(tid int) (*Sampler, error) { return Follow(tid) }

// Attach says the same.
func Attach(pid int) (*Sampler, error) { return Follow(pid) }

// Stop returns an empty profile.
func (*Sampler) Stop() *Profile { return &Profile{} }

// FollowStacks says the same as Follow.
func FollowStacks(tid int) (*Sampler, error) { return Follow(tid) }

type (
	allocatingStack struct{}
	stackLog        struct{}
)

// Stacks finds none.
func (*Profile) Stacks(string, func(int64) bool) ([]profiles.Stack, error) { return nil, nil }

// Allocators finds none.
func (*Profile) Allocators(string) map[profiles.Place]int64 { return nil }
