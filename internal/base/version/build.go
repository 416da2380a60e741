package version

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
)

// Build tells apart the executables that share a version: those built outside a commit or with
// uncommitted changes, and those with plug-ins. It is "" for any other, and where the file cannot be read.
func Build() string {
	info, _ := debug.ReadBuildInfo()
	version := String()
	if info != nil && info.Main.Path == modulePath && version != untraced && !strings.HasSuffix(version, "+dirty") {
		return ""
	}
	path, _ := os.Executable() // Open fails on none
	if runtime.GOOS == "linux" {
		path = "/proc/self/exe" // the running program, even if its file has been rebuilt
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	sum := sha256.New()
	if _, err := io.Copy(sum, file); err != nil {
		return ""
	}
	return fmt.Sprintf("%.8x", sum.Sum(nil))
}
