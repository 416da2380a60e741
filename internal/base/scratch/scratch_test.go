package scratch

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestOnlyAbandonedFoldersGo(t *testing.T) {
	parent := t.TempDir()
	create := func(age time.Duration, abandoned bool) string {
		f, err := In(parent)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(f.Remove)
		if err := os.Chtimes(f.lock.Path(), time.Time{}, time.Now().Add(-age)); err != nil {
			t.Fatal(err)
		}
		if abandoned {
			_ = f.lock.Close()
		}
		return f.Dir
	}
	foreign := filepath.Join(parent, prefix+"mine")
	if err := os.Mkdir(foreign, 0o777); err != nil {
		t.Fatal(err)
	}
	stays := map[string]bool{foreign: true, create(time.Hour, false): true, create(0, true): true, create(time.Hour, true): false}
	create(0, false)
	for dir, want := range stays {
		if _, err := os.Stat(dir); (err == nil) != want {
			t.Errorf("%s: %v", dir, err)
		}
	}
}
