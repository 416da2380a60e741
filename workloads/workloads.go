// Package workloads carries the built-in workload files into the gcbench executable.
package workloads

import "embed"

// Files holds the built-in workloads, as NAME.yaml.
//
//go:embed *.yaml
var Files embed.FS
