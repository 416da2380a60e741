package profiles

import (
	"math"

	"github.com/google/pprof/profile"
)

// A Stack is a chain of calls, and what was sampled in it.
type Stack struct {
	// Frames start from the innermost, and include the calls that were inlined.
	Frames []Place
	// Samples counts those of CPU time.
	Samples int64
	// Allocated is scaled up from a heap profile's samples, which took each of these objects with that Chance.
	Allocated Amount
	Chance    float64
}

func framesOf(s *profile.Sample) (frames []Place) {
	for _, location := range s.Location {
		for _, line := range location.Line {
			if line.Function != nil {
				frames = append(frames, Place{line.Function.Name, line.Function.Filename, line.Line})
			}
		}
	}
	return frames
}

// Stacks lists those of a CPU or a heap profile as Go writes it.
func (f *File) Stacks() (stacks []Stack) {
	p := f.Profile
	bytes, objects := column(p, "alloc_space"), column(p, "alloc_objects")
	for _, s := range p.Sample {
		switch {
		case f.Kind == CPU:
			stacks = append(stacks, Stack{Frames: framesOf(s), Samples: s.Value[0]})
		case f.Kind == Heap && s.Value[bytes] > 0 && s.Value[objects] > 0:
			stack := Stack{Frames: framesOf(s), Allocated: Amount{s.Value[bytes], s.Value[objects]}, Chance: 1}
			if p.Period > 1 {
				// The runtime samples bytes as a Poisson process.
				stack.Chance = -math.Expm1(-float64(s.Value[bytes]) / float64(s.Value[objects]) / float64(p.Period))
			}
			stacks = append(stacks, stack)
		}
	}
	return stacks
}

// Since returns what a heap profile has gained since an earlier one of the same process.
func (f *File) Since(earlier *File) (*File, error) {
	negated := earlier.Profile.Copy()
	negated.Scale(-1)
	gained, err := profile.Merge([]*profile.Profile{f.Profile, negated})
	if err != nil {
		return nil, err
	}
	memory, err := readHeap(gained)
	return &File{Name: f.Name, Kind: Heap, Profile: gained, Memory: memory}, err
}
