package gclog

import (
	"io"
	"os"
	"path/filepath"
	"slices"
)

// Inputs returns what a command's arguments name: files, patterns, or "-" for standard input.
func Inputs(args []string, stdin io.Reader) []Input {
	var inputs []Input
	if slices.Contains(args, "-") {
		inputs = append(inputs, Input{Name: "standard input", Reader: stdin})
	}
	for _, arg := range args {
		if arg == "-" {
			continue
		}
		paths := []string{arg}
		// The shells of Windows leave patterns to the program.
		if _, err := os.Stat(arg); err != nil {
			if matches, _ := filepath.Glob(arg); len(matches) > 0 {
				paths = matches
			}
		}
		for _, path := range paths {
			inputs = append(inputs, Input{Name: path})
		}
	}
	return inputs
}
