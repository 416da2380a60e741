package command

import (
	"os"
	"testing"

	"github.com/gcbench/gcbench/internal/measure/proctree"
)

func TestTheKeepersCopyIsNotTakenForTheProgram(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	p := &Program{Spec: Spec{Args: []string{"sh", "run.sh"}}}
	for name, c := range map[string]struct {
		process proctree.Process
		want    bool
	}{
		"before its exec":          {proctree.Process{Executable: self, Args: []string{self, ""}}, true},
		"in its exec":              {proctree.Process{Executable: self, Args: []string{"sh", "run.sh", ""}}, true},
		"gcbench, by the wrapper":  {proctree.Process{Executable: self, Args: []string{self, "list", ""}}, false},
		"another, with no options": {proctree.Process{Executable: "/bin/app", Args: []string{"app", ""}}, false},
	} {
		if got := p.isUnstarted(c.process); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
