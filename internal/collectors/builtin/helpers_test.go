package builtin

import (
	"slices"
	"testing"

	"github.com/gcbench/gcbench/collectors"
)

func definition(t testing.TB, name string) collectors.Definition {
	t.Helper()
	all := collectors.Registered()
	i := slices.IndexFunc(all, func(d collectors.Definition) bool { return d.Name == name })
	if i < 0 {
		t.Fatalf("no collector is named %s", name)
	}
	return all[i]
}
