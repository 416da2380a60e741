package document

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/record"
)

// replaceListing removes the files that the last document of that name wrote
// and this one did not, so that no stale table passes for a current one. It
// goes by a list, since the folder may hold the user's own files too.
func replaceListing(dir, name string, written []string) error {
	path := filepath.Join(dir, "."+name+"-files")
	earlier, _ := os.ReadFile(path) // with no list, nothing is known to be stale
	for file := range strings.SplitSeq(string(earlier), "\n") {
		generated := strings.HasPrefix(file, "plots/") || strings.HasPrefix(file, "tables/")
		if generated && !strings.Contains(file, "..") && !slices.Contains(written, file) {
			_ = os.Remove(filepath.Join(dir, filepath.FromSlash(file))) // the user may have removed it already
		}
	}
	return record.WriteFile(path, func(w io.Writer) error {
		_, err := fmt.Fprintf(w, "format_version: %d\n%s\n", record.FormatVersion, strings.Join(written, "\n"))
		return err
	})
}
