package record

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestNoTimeIsNegative(t *testing.T) {
	const header = "workload,collector,heap,cpus,fork,iteration,process_cpu_s,gc_cpu_s\nw,go,2x,1,0,0,"
	for row, want := range map[string]string{"1.5,-0.5": "not a number from 0 up", "1.5,2.5": "a negative time"} {
		if _, err := readIterations("f.csv", strings.NewReader(header+row)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", row, err)
		}
	}
	dir, journal := journalOf(t, 1)
	var it Iteration
	it.Values.Set(Wall, -1)
	if err := journal.Append(&Fork{Fork: 1, Outcome: Outcome{Status: OK, Iterations: []Iteration{it}}}); err != nil {
		t.Fatal(err)
	}
	if run, err := OpenFolder(dir); err != nil || len(run.Forks) != 1 || len(run.Damage) != 1 {
		t.Errorf("got %+v, %v", run, err)
	}
}

func TestAManifestWithPlainVariablesResumes(t *testing.T) {
	with := func(token string) *Manifest {
		return &Manifest{Workloads: []json.RawMessage{json.RawMessage(`{"name":"w","env":["TOKEN=` + token + `"]}`)}}
	}
	for token, resumes := range map[string]bool{"old": true, "new": false} {
		folder, err := LockFolder(t.TempDir(), false)
		if err != nil {
			t.Fatal(err)
		}
		folder.Earlier = &Run{Manifest: with("old")}
		if err := folder.Start(with(token)); (err == nil) != resumes {
			t.Errorf("with the %s token: %v", token, err)
		}
		_ = folder.Close()
	}
}

func TestATidiedLabelIsRespeltOnlyWhereOneSpellingFits(t *testing.T) {
	run := func(exact bool, hashOf map[string]string) *Run {
		r := &Run{Manifest: &Manifest{ExactText: exact}, VaryKeys: []string{"env.v"}}
		for value, hash := range hashOf {
			r.Forks = append(r.Forks, &Fork{Resolved: Resolved{Cell: Cell{Vary: []Setting{NewSetting("env.v", value)}}, ProgramHash: hash}})
		}
		return r
	}
	const spaced = " x"
	spellings := SpellingsOf(run(true, map[string]string{"1.10": "a", "1.100": "b", "007": "c", spaced: "d"}))
	for _, c := range []struct {
		exact             bool
		label, hash, want string
	}{
		{false, "1.1", "b", "1.100"}, {false, "1.1", "z", "1.1"}, {false, "7", "z", "007"}, {false, "x", "d", `" x"`}, {true, "7", "z", "7"},
	} {
		if got := spellings.Respell(run(c.exact, map[string]string{c.label: c.hash})).Forks[0].Varied("env.v"); got != c.want {
			t.Errorf("%+v gave %s", c, got)
		}
	}
}
