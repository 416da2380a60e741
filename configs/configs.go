// Package configs carries the ready sweeps into the gcbench executable.
package configs

import "embed"

// Files holds the ready sweeps, as NAME.yaml.
//
//go:embed *.yaml
var Files embed.FS
