package program

import "math/bits"

// Rand is a splitmix64 generator (Steele, Lea and Flood, 2014). Everything
// built on it uses integers alone, so that every language draws the same.
type Rand uint64

const goldenGamma = 0x9e3779b97f4a7c15

// SetUp is the iteration that keys the filling of pools, with a thread for its request.
const SetUp = -1

// Keyed returns the generator of one request.
func Keyed(seed int64, fork, iteration, request int) Rand {
	key := Mix(uint64(seed) + goldenGamma)
	key = Mix(key + uint64(fork) + goldenGamma)
	key = Mix(key + uint64(iteration) + goldenGamma)
	return Rand(Mix(key + uint64(request) + goldenGamma))
}

// Mix is splitmix64's output function.
func Mix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Next draws 64 bits.
func (r *Rand) Next() uint64 {
	*r += goldenGamma
	return Mix(uint64(*r))
}

// Value draws an object's value.
func (r *Rand) Value() uint32 { return uint32(r.Next() >> 32) }

// Below draws from 0 to n−1, for n under 2³¹.
func (r *Rand) Below(n int) int { return int(uint64(r.Value()) * uint64(n) >> 32) }

// Zipf draws from 0 to n−1, with each doubling of the rank equally likely:
// Zipf's law with exponent 1, in steps.
func (r *Rand) Zipf(n int) int {
	for {
		first := 1 << r.Below(bits.Len(uint(n)))
		if rank := first + r.Below(first); rank <= n {
			return rank - 1
		}
	}
}

// Victim draws the entry to replace in a table of n. turn counts the replacements so far.
func (r *Rand) Victim(evict Evict, n, turn int) int {
	switch evict {
	case Random:
		return r.Below(n)
	case Zipf:
		return r.Zipf(n)
	}
	return turn % n
}

// HeadField draws the field of a Head that a load follows: the body half the time.
func (r *Rand) HeadField() int { return r.Below(4) % 3 }

// Odds is a count with a fraction: Whole, and one more with probability Fraction ÷ 2³².
type Odds struct {
	Whole    int    `json:"whole,omitempty"`
	Fraction uint32 `json:"fraction,omitempty"`
}

// Draw returns the count for one request.
func (o Odds) Draw(r *Rand) int {
	if o.Fraction != 0 && r.Value() < o.Fraction {
		return o.Whole + 1
	}
	return o.Whole
}

// Mean returns the expected count.
func (o Odds) Mean() float64 { return float64(o.Whole) + float64(o.Fraction)/(1<<32) }

// ValueOf returns the value of object i in a structure that drew base.
func ValueOf(base uint32, i int) uint32 { return base + uint32(i)*(goldenGamma>>32) }

// Fold adds a value that was read back to a request's hash. The order matters,
// so a graph with its edges crossed hashes differently.
func Fold(hash uint64, value uint32) uint64 { return (hash + uint64(value) + 1) * goldenGamma }

// Compute runs rounds of integer mixing, each of which waits for the last.
func Compute(state uint64, rounds int) uint64 {
	for range rounds {
		state = (state ^ state>>29) * 0xbf58476d1ce4e5b9
	}
	return state
}
