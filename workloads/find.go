package workloads

import (
	"embed"

	"github.com/gcbench/gcbench/internal/base/yamldoc"
)

// Files holds the built-in workloads, as NAME.yaml.
//
//go:embed *.yaml
var Files embed.FS

// BuiltIn finds a workload by its built-in name or its path.
var BuiltIn = yamldoc.Shelf{Kind: "workload", Files: Files}

// Load reads and checks a workload, given a built-in name or a path.
func Load(name string) (*Workload, error) {
	root, err := BuiltIn.Find(name, ".")
	if err != nil {
		return nil, err
	}
	var d yamldoc.Decoder
	w := Decode(&d, root)
	return w, d.Err()
}
