package proctree

import (
	"testing"
	"time"
)

// These are of ZGC on JDK 17.
const (
	zgcStatus = "Name:\tjava\nVmHWM:\t  111468 kB\nVmRSS:\t  111468 kB\nRssAnon:\t   18252 kB\nRssFile:\t   21012 kB\nRssShmem:\t   72204 kB\n"
	oneView   = "40000000000-40006600000 rw-s 00000000 00:01 2054 /memfd:java_heap (deleted)\n"
	views     = oneView + "80000000000-80006600000 rw-s 00000000 00:01 2054 /memfd:java_heap (deleted)\n"
	rollup    = "0-f ---p 00000000 00:00 0 [rollup]\nRss: 111468 kB\nPss: 67157 kB\n"
)

func TestAPageWithSeveralAddressesCountsOnce(t *testing.T) {
	for name, c := range map[string]struct {
		maps, rollup  string
		wantKiB       int64
		wantPSSWalked int
	}{
		"several views":    {views, rollup + "Pss_Shmem: 29463 kB\n", 18252 + 21012 + 29463, 1},
		"before Linux 5.3": {views, rollup, 67157, 1},
		"one view":         {oneView, rollup, 111468, 0},
	} {
		walked := 0
		read := func(file string) string {
			if file == "maps" {
				return c.maps
			}
			walked++
			return c.rollup
		}
		var m memory
		for range 2 {
			r := m.look(zgcStatus, read, func() time.Time { return time.Time{} })
			if got := (r.dataBytes + r.fileBytes) >> 10; got != c.wantKiB || walked != c.wantPSSWalked {
				t.Errorf("%s: %d KiB after %d walks, want %d after %d", name, got, walked, c.wantKiB, c.wantPSSWalked)
			}
		}
	}
}

func TestProcessesOfOneExecutableShareItsFiles(t *testing.T) {
	sum := total{fileBytes: map[string]int64{}}
	sum.add("java", resident{100, 20})
	sum.add("java", resident{100, 25})
	sum.add("sh", resident{1, 2})
	if sum.bytes != 228 {
		t.Errorf("got %d", sum.bytes)
	}
}
