package runner

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/plan"
	"github.com/gcbench/gcbench/internal/record"
)

const (
	runsDir    = "runs"
	timeLayout = "20060102-150405"
)

// open prepares the collectors, and then starts a run in dir or resumes the
// one there. With no dir it makes a folder under runs, or resumes the latest.
func (s *session) open(ctx context.Context, draft *plan.Draft, dir string) (err error) {
	prefix := escape.FileName(strings.ToLower(draft.Name)) + "-"
	if shard := draft.Shard; shard.Count > 0 {
		prefix += fmt.Sprintf("shard%dof%d-", shard.Index, shard.Count)
	}
	switch {
	case dir == "" && s.resume:
		dir, err = latest(prefix)
	case dir != "":
		_, err = record.HoldsRun(dir, s.resume)
	}
	if err == nil {
		err = draft.Prepare(ctx, s.executor.Notef)
	}
	if err == nil && dir == "" {
		dir, err = fresh(prefix, time.Now())
	}
	if err == nil {
		s.folder, err = record.LockFolder(dir, s.resume)
	}
	return err
}

// start sizes the plan, as the folder's earlier start did if it had one, and holds the folder to it.
func (s *session) start(ctx context.Context) error {
	if err := s.priceForHost(ctx); err != nil {
		return err
	}
	if earlier := s.folder.Earlier; earlier != nil {
		s.plan.SizeAs(earlier.Manifest)
		s.done = earlier.Forks
		for _, damage := range earlier.Damage {
			s.executor.Notef("%s", damage)
		}
	} else {
		if s.resume {
			s.executor.Notef("%s holds no run to resume, so this starts one", s.folder.Dir)
		}
		if err := s.plan.Size(ctx, s.executor); err != nil {
			return err
		}
	}
	return s.plan.Start(s.folder)
}

// replan stores the plan in the folder again, after its number of forks has changed.
func (s *session) replan() error {
	manifest, err := s.plan.Manifest()
	if err != nil {
		return err
	}
	return s.folder.Replan(manifest)
}

func fresh(prefix string, now time.Time) (string, error) {
	if err := os.MkdirAll(runsDir, 0o777); err != nil {
		return "", record.Unwritable(runsDir, err)
	}
	for ; ; now = now.Add(time.Second) {
		dir := filepath.Join(runsDir, prefix+now.Format(timeLayout))
		if err := os.Mkdir(dir, 0o777); err == nil {
			return dir, nil
		} else if !errors.Is(err, fs.ErrExist) {
			return "", record.Unwritable(dir, err)
		}
	}
}

func latest(prefix string) (string, error) {
	entries, _ := os.ReadDir(runsDir) // with no folder there is no run
	for _, e := range slices.Backward(entries) {
		if stamp, found := strings.CutPrefix(e.Name(), prefix); found {
			if _, err := time.Parse(timeLayout, stamp); err == nil {
				return filepath.Join(runsDir, e.Name()), nil
			}
		}
	}
	return "", fault.Inputf("there is no %s* to resume; name the run's folder with --out", filepath.Join(runsDir, prefix))
}
