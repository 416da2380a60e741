package own

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/measure/command"
)

// digest tells one build from another, by the executable, each jar among the arguments, and the class path.
func digest(p *command.Program) string {
	sum := sha256.New()
	inDir := func(path string) string {
		if filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(p.Dir, path)
	}
	// What cannot be read is not part of the program.
	add := func(path string) {
		if file, err := os.Open(path); err == nil {
			_, _ = io.Copy(sum, file)
			_ = file.Close()
		}
	}
	add(inDir(p.Executable))
	for i, arg := range p.Args {
		isClassPath := p.Runtime == command.JVM && i > 0 && slices.Contains([]string{"-cp", "-classpath", "--class-path"}, p.Args[i-1])
		for _, item := range filepath.SplitList(arg) {
			if strings.HasSuffix(item, ".jar") {
				add(inDir(item))
			} else if isClassPath {
				root, suffix := item, ".class"
				if filepath.Base(item) == "*" {
					root, suffix = filepath.Dir(item), ".jar"
				}
				_ = filepath.WalkDir(inDir(root), func(path string, _ fs.DirEntry, _ error) error {
					if strings.HasSuffix(path, suffix) {
						add(path)
					}
					return nil
				})
			}
		}
	}
	return fmt.Sprintf("%.8x", sum.Sum(nil))
}
