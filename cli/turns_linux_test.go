package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func TestNoSignalDuringTurnsLeavesAProcess(t *testing.T) {
	t.Parallel()
	const sweep = "workloads: {name: w, runtime: go, command: [sh, app.sh]}\nheaps: [8MiB, 16MiB]\nschedule: turns\ncpus: 1\nforks: 2\nwarmup: 0\n"
	// The two forks of the first round end at once. Those that take turns each leave a grandchild in a session of its own.
	const app = `[ -z "$GOMEMLIMIT" ] && exit
[ "$(grep -c . out/journal.jsonl)" = 2 ] || exit 0
setsid sh -c 'echo $$ >> pids; exec sleep 600' &
wait
`
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTSTP, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			dir := sweepDir(t, sweep)
			writeFile(t, filepath.Join(dir, "app.sh"), app)
			run := start(t, dir, "run", "sweep.yaml", "--out", "out")
			var pids []string
			eventually(t, "both grandchildren have started", func() bool {
				text, _ := os.ReadFile(filepath.Join(dir, "pids"))
				pids = strings.Fields(string(text))
				return len(pids) == 2
			})
			for _, pid := range pids {
				eventually(t, "a grandchild is stopped for the other's turn", func() bool {
					state, _ := stat(pid)
					return state == "T"
				})
			}
			_ = run.Process.Signal(signal)
			eventually(t, "both have gone", func() bool {
				return !slices.ContainsFunc(pids, func(pid string) bool {
					state, _ := stat(pid)
					return state != "" && state != "Z"
				})
			})
			if journal := readFile(t, filepath.Join(dir, "out", "journal.jsonl")); strings.Count(journal, `"status":"ok"`) != 2 || strings.Count(journal, "\n") != 2 {
				t.Errorf("the journal is not the two finished forks:\n%s", journal)
			}
		})
	}
}
