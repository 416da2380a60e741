package program

import (
	"math"
	"testing"
)

func TestRandIsSplitmix64(t *testing.T) {
	// The reference implementation's first outputs from the state 1234567.
	r := Rand(1234567)
	for _, want := range []uint64{6457827717110365317, 3203168211198807973, 9817491932198370423} {
		if got := r.Next(); got != want {
			t.Errorf("got %d, want %d", got, want)
		}
	}
}

func TestEachPartOfTheKeyMatters(t *testing.T) {
	seen := map[Rand]bool{}
	for i := range 4 * 4 * 4 * 4 {
		seen[Keyed(int64(i%4), i/4%4, i/16%4-1, i/64)] = true
	}
	if len(seen) != 256 {
		t.Errorf("256 keys gave %d generators", len(seen))
	}
}

func TestZipfGivesEachDoublingTheSameShare(t *testing.T) {
	const n, draws = 1023, 100_000
	r, doublings := Rand(1), [10]float64{}
	for range draws {
		doublings[int(math.Log2(float64(r.Zipf(n)+1)))]++
	}
	for i, count := range doublings {
		if math.Abs(count/draws-0.1) > 0.005 {
			t.Errorf("ranks from %d got %.3f of the draws", 1<<i, count/draws)
		}
	}
}

func TestThreadsShareOutEveryEntry(t *testing.T) {
	for _, pool := range []Pool{{Entries: 10}, {Entries: 4}, {Entries: 3, Shared: true}} {
		total := 0
		for thread := range 4 {
			total += pool.EntriesOf(thread, 4)
		}
		if total != pool.Entries {
			t.Errorf("%d entries came to %d", pool.Entries, total)
		}
	}
}
