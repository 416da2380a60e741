package compile

import (
	"io/fs"
	"math"
	"testing"

	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/model/program"
)

// Any text is refused with a reason, or compiles to a program whose sizes are numbers.
func FuzzWorkload(f *testing.F) {
	for _, name := range BuiltIn.Names() {
		text, err := fs.ReadFile(BuiltIn.Files, name+".yaml")
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		root, err := yamldoc.Parse("w.yaml", text)
		if err != nil {
			return
		}
		var d yamldoc.Decoder
		w := Decode(&d, root)
		if w == nil {
			if d.Err() == nil {
				t.Fatal("refused with no reason")
			}
			return
		}
		p, _ := Program(w, 2)
		if fp := p.Footprint(program.Go); !(fp.Live.Bytes >= 0 && fp.Allocated.Bytes >= 0) || math.IsInf(fp.Live.Bytes+fp.Allocated.Bytes, 0) || p.Hash() == "" {
			t.Fatalf("compiled to %+v", fp)
		}
	})
}
