package target

import (
	"fmt"
	"os"
	"path/filepath"
)

// CacheDir returns a folder of that name for drivers that were built, and creates it.
func CacheDir(name string) (string, error) {
	base, err := os.UserCacheDir()
	dir := filepath.Join(base, "gcbench", name)
	if err == nil {
		err = os.MkdirAll(dir, 0o777)
	}
	if err != nil {
		return "", fmt.Errorf("no folder to build a driver in: %w; set XDG_CACHE_HOME to one that you can write to", err)
	}
	return dir, nil
}
