// Command semispace is a whole gcbench with one more collector, model/semispace.
// To write your own, copy this folder: docs/writing-a-collector.md has the steps.
package main

import (
	"github.com/gcbench/gcbench/cli"
	"github.com/gcbench/gcbench/collectors"
)

func main() {
	collectors.Register(semispace)
	cli.Main()
}
