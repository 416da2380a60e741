// Package child runs one fork's process: it pins it, paces its iterations,
// times it out, and says how it ended. It knows no one kind of fork.
package child

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/analyze/histogram"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/measure/wire"
	"github.com/gcbench/gcbench/internal/record"
)

// RoleVariable tells gcbench's executable, when it is started again, what to be.
const RoleVariable = "GCBENCH_INTERNAL_ROLE"

// inherited is all of the user's environment that a fork sees, so that a GOGC
// or JAVA_TOOL_OPTIONS in the shell cannot change a cell.
var inherited = []string{"PATH", "HOME", "TMPDIR", "TMP", "TEMP", "SYSTEMROOT", "GOCOVERDIR"}

// Command is a program to start.
type Command struct {
	Path string
	Args []string
	// Env is added to the few variables that are inherited.
	Env []string
	// BeforeStart, under Run on Linux, is given the thread that is about to start the program.
	BeforeStart func(tid int)
}

// Self returns the command that starts gcbench's executable in a role.
func Self(role string) (Command, error) {
	// This stays the running program even if its file is rebuilt in mid-run.
	path := fmt.Sprintf("/proc/%d/exe", os.Getpid())
	_, err := os.Stat(path)
	if err != nil {
		path, err = os.Executable()
	}
	if err != nil {
		return Command{}, fmt.Errorf("finding gcbench's own executable: %w", err)
	}
	return Command{Path: path, Env: []string{RoleVariable + "=" + role}}, nil
}

// Cmd prepares the command with a controlled environment. Start it with Start.
func (c Command) Cmd(ctx context.Context) *exec.Cmd {
	cmd := exec.CommandContext(ctx, c.Path, c.Args...)
	cmd.Env = slices.Clone(c.Env)
	for _, name := range inherited {
		if value, set := os.LookupEnv(name); set {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	// A stray grandchild that holds a pipe open must not hold the sweep.
	cmd.WaitDelay = time.Second
	return cmd
}

// Output runs cmd to its end, on any CPU, and returns what it wrote.
func Output(cmd *exec.Cmd) (stdout, stderr string, err error) {
	var out, errOut strings.Builder
	cmd.Stdout, cmd.Stderr = &out, &errOut
	wait, err := Start(cmd, nil, nil)
	if err == nil {
		err = wait()
	}
	return out.String(), errOut.String(), err
}

// Report is what a kind of fork sends after each iteration.
type Report interface {
	// CPUSeconds is the cost that warm-up detection watches.
	CPUSeconds() float64
}

// Transcript is everything that a fork said, and how it ended.
type Transcript[Ready any, R Report] struct {
	// Ready is nil if the fork failed in set-up.
	Ready   *Ready
	Reports []R
	// Stderr is the start of the fork's error output.
	Stderr string
	// Outcome has the status, the noise, and an empty iteration for each report
	// and for the one that failed. Fill completes it.
	Outcome record.Outcome
	remarks excerpt
}

// Fill has convert turn each report into its iteration, and pools the latencies that it returns.
func (t *Transcript[Ready, R]) Fill(convert func(report R, it *record.Iteration) histogram.Sparse) {
	var measured []histogram.Sparse
	for i, report := range t.Reports {
		it := &t.Outcome.Iterations[i]
		latency := convert(report, it)
		it.Values.Derive(latency)
		if !it.Warmup {
			measured = append(measured, latency)
		}
	}
	t.Outcome.Latency = histogram.Merge(measured...)
}

// Run starts a fork, sends it its job, and takes it through its schedule. It
// returns an error only if the fork could not start or ctx ended.
func Run[Job, Ready any, R Report](ctx context.Context, command Command, job Job, fork target.Fork) (*Transcript[Ready, R], error) {
	jobLine, err := json.Marshal(job)
	if err != nil {
		return nil, err
	}
	fork.Seat.AwaitStart()
	limited, cancel := context.WithTimeout(ctx, fork.Timeout)
	defer cancel()
	cmd := command.Cmd(limited)
	var stderr excerpt
	cmd.Stderr = &stderr
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	meter := host.StartNoiseMeter(fork.Pin)
	wait, err := Start(cmd, fork.Pin, command.BeforeStart)
	if err != nil {
		return nil, errors.Join(ctx.Err(), fmt.Errorf("starting a fork: %w", err))
	}

	fork.Seat.Join(&group{pid: cmd.Process.Pid})
	t := &Transcript[Ready, R]{}
	pace := pacer{schedule: fork.Schedule}
	// A fork that has died refuses what is written; its exit says why.
	_, _ = stdin.Write(append(jobLine, '\n', byte(pace.next())))
	failure, protocolErr := t.readMessages(stdin, stdout, &pace)
	timedOut := errors.Is(limited.Err(), context.DeadlineExceeded)
	if protocolErr != nil {
		cancel()
	}
	exitErr := wait()
	fork.Seat.Leave()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}

	o := &t.Outcome
	t.Stderr = stderr.String()
	done := len(t.Reports) == len(pace.steps)-1 && pace.steps[len(t.Reports)] == wire.End
	switch {
	case failure != nil && failure.OutOfMemory:
		o.Status, o.Reason = record.OOM, failure.Reason
	case failure != nil:
		o.Status, o.Reason = record.Crashed, failure.Reason
	case protocolErr != nil && !timedOut:
		o.Status, o.Reason = record.Crashed, protocolErr.Error()
	case done && exitErr == nil:
		o.Status = record.OK
	case timedOut:
		o.Status = record.Timeout
		o.Reason = fmt.Sprintf("stopped at the timeout of %s, after %s; raise timeout, or give it more heap or fewer requests",
			fork.Timeout, units.Count(len(t.Reports), "iteration"))
	default:
		o.Status, o.Reason = explainExit(exitErr, strings.TrimSpace(stderr.String()+"\n"+t.remarks.String()))
	}
	for i, step := range pace.steps {
		if i < len(t.Reports) || i == len(t.Reports) && !o.Status.Completed() {
			o.Iterations = append(o.Iterations, record.Iteration{Index: i, Warmup: step == wire.Warmup})
		}
	}
	if p := fork.Program; p != nil && p.Loop != nil {
		for i := range t.Reports {
			o.Iterations[i].Values.Set(record.Operations, float64(p.Requests)*float64(p.Loop.Count))
		}
	}
	pace.warnIfUnsettled(o)
	if fork.Basis == record.Measured {
		meter.Stop(cmd.ProcessState, o)
	}
	return t, nil
}

// readMessages reads the fork's messages until it ends. It stays one step ahead,
// so that the fork never waits while its collector works on unmeasured.
func (t *Transcript[Ready, R]) readMessages(stdin io.Writer, stdout io.Reader, pace *pacer) (*wire.Failure, error) {
	lines := bufio.NewReader(stdout)
	for {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return nil, nil //nolint:nilerr // the fork has ended, and its exit says how
		}
		if remark, found := bytes.CutPrefix(line, []byte("#")); found {
			// A JVM announces its crash here, and then needs time to write its report.
			_, _ = t.remarks.Write(remark)
			continue
		}
		var message wire.Message[Ready, R]
		err = json.Unmarshal(line, &message)
		switch {
		case message.Failure != nil:
			return message.Failure, nil
		case err == nil && message.Ready != nil && t.Ready == nil:
			t.Ready = message.Ready
		case err == nil && message.Iteration != nil && t.Ready != nil && pace.steps[len(t.Reports)] != wire.End:
			t.Reports = append(t.Reports, *message.Iteration)
			pace.costs = append(pace.costs, (*message.Iteration).CPUSeconds())
		default:
			return nil, fmt.Errorf("the fork sent something unexpected: %.200q", bytes.TrimSpace(line))
		}
		if !pace.ended() {
			_, _ = stdin.Write([]byte{byte(pace.next())}) // as for the job
		}
	}
}

func explainExit(exitErr error, stderr string) (record.Status, string) {
	reason := "the fork ended early"
	if exitErr != nil {
		reason = "the fork ended with " + exitErr.Error()
	}
	if stderr != "" {
		reason += ": " + stderr
	}
	lower := strings.ToLower(stderr)
	switch {
	case strings.Contains(lower, "out of memory"), strings.Contains(lower, "cannot allocate memory"):
		return record.OOM, reason
	case strings.HasSuffix(reason, "signal: killed"):
		return record.Crashed, reason + "; if nobody killed it, the kernel did for lack of memory"
	}
	return record.Crashed, reason
}

// excerpt keeps the start of a fork's error output, where a crash names its cause.
type excerpt struct{ kept []byte }

func (e *excerpt) Write(p []byte) (int, error) {
	const maxBytes = 1000
	e.kept = append(e.kept, p[:min(len(p), maxBytes-len(e.kept))]...)
	return len(p), nil
}

func (e *excerpt) String() string { return strings.TrimSpace(strings.ToValidUTF8(string(e.kept), "")) }
