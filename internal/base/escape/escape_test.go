package escape

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var awkward = rapid.StringOfN(rapid.RuneFrom([]rune("=+-@'\"\t aZ/\\.$`<|é")), 0, 6, -1)

func TestCSVFieldsAreNeverFormulasAndReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := awkward.Draw(t, "text")
		field := CSV(text)
		if strings.IndexAny(field, "=+-@\t") == 0 || UnCSV(field) != text {
			t.Fatalf("%q became %q, and then %q", text, field, UnCSV(field))
		}
	})
}

func TestFileNamesAreLocalAndDistinct(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := awkward.Draw(t, "a"), awkward.Draw(t, "b")
		if name := FileName(a); !filepath.IsLocal(name) || filepath.Base(name) != name || a != b && strings.EqualFold(name, FileName(b)) {
			t.Fatalf("%q and %q became %q and %q", a, b, name, FileName(b))
		}
	})
}

func TestShellWordsStayText(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no sh")
	}
	for _, text := range []string{"plain/path.yaml", "two words", "it's $HOME `id` *", ""} {
		if out, err := exec.Command("sh", "-c", "printf %s "+Shell(text)).Output(); string(out) != text || err != nil {
			t.Errorf("%q came out as %q (error: %v)", text, out, err)
		}
	}
}
