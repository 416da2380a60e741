package own

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gcbench/gcbench/internal/measure/command"
	"github.com/gcbench/gcbench/internal/plan/checkout"
)

func TestEachPathOfAListMovesToTheCopy(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	b, outside := &base{checkout.Repository{Root: root}, t.TempDir()}, filepath.Join(t.TempDir(), "lib.jar")
	args := func(dir string) []string {
		list := outside + string(filepath.ListSeparator) + filepath.Join(dir, "app.jar")
		return []string{"-cp", list, "CLASSPATH=" + list, "http://localhost:80/", ""}
	}
	if got, want := b.paths(args(root)), args(b.dir); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDigestCoversTheClassPath(t *testing.T) {
	dir := t.TempDir()
	p := &command.Program{Spec: command.Spec{Args: []string{"java", "-cp", dir, "Main"}, Runtime: command.JVM}}
	after := func(name, text string) string {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		return digest(p)
	}
	if first := after("Main.class", "new"); first != after("out.txt", "a result") || first == after("Main.class", "base") {
		t.Error("the digest must follow the classes, and nothing else")
	}
}
