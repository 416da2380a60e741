package profiles

import (
	"bytes"
	"errors"
	"fmt"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gcbench/gcbench/internal/base/fault"
)

var kept [][]byte

func lookup(t *testing.T, name string, debug int) []byte {
	t.Helper()
	var data bytes.Buffer
	if err := pprof.Lookup(name).WriteTo(&data, debug); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func TestAHeapProfileGivesSitesAndSizes(t *testing.T) {
	// An object this much larger than the distance between samples is always sampled.
	const size = 16 << 20
	kept = [][]byte{make([]byte, size)}
	runtime.GC()
	data := lookup(t, "heap", 0)
	file, err := Read("heap", bytes.NewReader(data))
	if err != nil || file.Kind != Heap {
		t.Fatalf("got %v, %v", file, err)
	}
	m := file.Memory
	if !slices.ContainsFunc(m.Sites, func(s Site) bool { return strings.HasSuffix(s.Name, t.Name()) && s.Live.Bytes >= size }) {
		t.Errorf("the test's own allocation is not among %v", m.Sites)
	}
	if last := m.Sizes[len(m.Sizes)-1]; last.ObjectBytes != size || last.Live != (Amount{size, 1}) {
		t.Errorf("the largest size is %+v", last)
	}
	if err := file.Want(CPU); err == nil || err.Error() != "heap: is a heap profile; give a CPU profile" {
		t.Errorf("as a CPU profile: %v", err)
	}
	for length := 2; length < len(data); length += 7 {
		if _, err := Read("cut", bytes.NewReader(data[:length])); err == nil || !strings.Contains(err.Error(), "truncated") {
			t.Fatalf("the first %d of %d bytes gave %v", length, len(data), err)
		}
	}
}

func TestOtherFilesAreNamed(t *testing.T) {
	for want, data := range map[string][]byte{
		"is empty":                 nil,
		"a goroutine profile":      lookup(t, "goroutine", 0),
		"a block or mutex profile": lookup(t, "mutex", 0),
		"in its text form":         lookup(t, "goroutine", 1),
		"execution trace":          []byte("go 1.26 trace\x00\x00\x00"),
		"Java heap dump":           []byte("JAVA PROFILE 1.0.2\x00"),
		"not a pprof profile":      {1, 2, 3, 4},
		"is text":                  []byte("gc 1 @0.01s 1%: \x1b[0m\n"),
	} {
		file, err := Read("f", bytes.NewReader(data))
		if err == nil {
			err = file.Want(CPU, Heap)
		}
		if fault.ExitCode(err) != fault.ExitBadInput || !strings.Contains(err.Error(), want) || errors.Is(err, ErrOtherText) != (want == "is text") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

const histogram = `4242:
 num     #instances         #bytes  class name (module)
-------------------------------------------------------
   1:            10           4000  [B (java.base@17.0.9)
   2:           100           2400  shop.Cart$Item
   3:             2             80  [[Ljava.lang.String; (java.base@17.0.9)
Total           112           6480
`

func TestAHistogramIsReadHoweverItWasSaved(t *testing.T) {
	wide := []byte{0xff, 0xfe}
	for _, c := range []byte(histogram) {
		wide = append(wide, c, 0)
	}
	for _, text := range []string{histogram, "\ufeff" + strings.ReplaceAll(histogram, "\n", "\r\n"), strings.ReplaceAll(histogram, "\n", "\r"), string(wide)} {
		file, err := Read("h", strings.NewReader(text))
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		var got []string
		for _, s := range file.Memory.Sites {
			got = append(got, fmt.Sprint(s.Name, " ", s.Live, PointerFree(s.Name)))
		}
		want := []string{"byte[] {4000 10} true", "java.lang.String[][] {80 2} false", "shop.Cart$Item {2400 100} false"}
		if !slices.Equal(got, want) || file.Memory.Live != (Amount{6480, 112}) {
			t.Errorf("%q gave %q", text, got)
		}
	}
}

func TestAHistogramWithAPieceMissingIsNeverMisread(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		from := rapid.IntRange(0, len(histogram)).Draw(t, "from")
		to := rapid.IntRange(from, len(histogram)).Draw(t, "to")
		if file, err := Read("h", strings.NewReader(histogram[:from]+histogram[to:])); err == nil && !file.Memory.Partial && file.Memory.Live != (Amount{6480, 112}) {
			t.Fatalf("read as %+v", file.Memory.Live)
		}
	})
}

func FuzzRead(f *testing.F) {
	f.Add(histogram)
	f.Fuzz(func(t *testing.T, text string) {
		file, err := Read("f", strings.NewReader(text))
		if err != nil && fault.ExitCode(err) != fault.ExitBadInput {
			t.Fatalf("%v is not an input error", err)
		}
		if err == nil && file.Kind == Histogram && (file.Memory.Live.Objects < 0 || file.Memory.Live.Bytes < file.Memory.Live.Objects) {
			t.Fatalf("read as %+v", file.Memory.Live)
		}
	})
}

func TestAHeapProfileReadsAlikeAsText(t *testing.T) {
	held := make([]byte, 32<<20)
	runtime.GC()
	for _, debug := range []int{0, 1} {
		file, err := Read("heap", bytes.NewReader(lookup(t, "heap", debug)), Heap)
		if err != nil {
			t.Fatal(err)
		}
		if !slices.ContainsFunc(file.Memory.Sites, func(s Site) bool { return strings.HasSuffix(s.Name, t.Name()) && s.Live.Bytes == int64(len(held)) }) {
			t.Errorf("debug=%d: got %+v", debug, file.Memory.Sites)
		}
	}
	runtime.KeepAlive(held)
}

func TestTheUsersOwnCodeIsBlamed(t *testing.T) {
	allocator, library := Place{Name: "runtime.mallocgc"}, Place{Name: "encoding/json.Marshal", File: "/go/src/encoding/json/encode.go"}
	logger := Place{Name: "go.uber.org/zap.New", File: "/mod/go.uber.org/zap@v1.27.0/logger.go"}
	own, fetched := Place{Name: "shop/api.Reply", File: "/src/shop/api/reply.go"}, Place{Name: "example.com/shop/api.Reply", File: "/mod/example.com/shop@v1.0.0/api/reply.go"}
	for _, c := range []struct {
		mainFile string
		frames   []Place
		want     Place
	}{
		{"/src/shop/main.go", []Place{allocator, library, logger, own}, own},
		{"/mod/example.com/shop@v1.0.0/cmd/main.go", []Place{allocator, logger, fetched}, fetched},
		{"/src/shop/main.go", []Place{allocator, library, logger, {Name: "main.main", File: "/src/shop/main.go"}}, logger},
		{"/src/shop/main.go", []Place{allocator, library}, library},
	} {
		if got := OwnerOf(c.mainFile).Blame(c.frames); got != c.want {
			t.Errorf("%v: got %v", c.frames, got)
		}
	}
}
