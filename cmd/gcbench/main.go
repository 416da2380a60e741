// Command gcbench measures what garbage collection costs a workload.
package main

import "github.com/gcbench/gcbench/cli"

func main() { cli.Main() }
