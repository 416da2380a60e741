// Package wire is a fork's end of its talk with gcbench.
//
// gcbench sends the job as a line of JSON, and then one byte for each step. The
// fork answers with lines of JSON: {"ready":…} after set-up, {"iteration":…}
// after each iteration, and {"failure":…} if it cannot go on.
//
// It is built into the measured process, so it imports only the standard
// library and keeps to the language of Go 1.22.
package wire

import (
	"bufio"
	"embed"
	"encoding/json"
	"fmt"
	"io"
	"os"
)

// Source lets the Go driver be rebuilt with another toolchain.
//
//go:embed wire.go parent_*.go
var Source embed.FS

// Step tells a fork what to do next.
type Step byte

// The steps.
const (
	Warmup  Step = 'w'
	Measure Step = 'm'
	End     Step = 'e'
)

// Failure is a fork's own account of why it stopped.
type Failure struct {
	OutOfMemory bool   `json:"out_of_memory"`
	Reason      string `json:"reason"`
}

// Message is one line from a fork. One field is set.
type Message[Ready, Iteration any] struct {
	Ready     *Ready     `json:"ready,omitempty"`
	Iteration *Iteration `json:"iteration,omitempty"`
	Failure   *Failure   `json:"failure,omitempty"`
}

// Conn is a fork's connection to gcbench.
type Conn struct {
	in  *bufio.Reader
	Out io.Writer
}

// Open reads the job from standard input, and ties this process's life to gcbench's.
func Open[Job any](job *Job) (*Conn, error) {
	exitWithParent()
	c := &Conn{in: bufio.NewReader(os.Stdin), Out: os.Stdout}
	// Whatever else prints, such as a plug-in, must not land among the messages.
	os.Stdout = os.Stderr
	line, err := c.in.ReadBytes('\n')
	if err == nil {
		err = json.Unmarshal(line, job)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the fork's job: %w", err)
	}
	return c, nil
}

// Next returns the next step, without allocating. It is End if gcbench has gone.
func (c *Conn) Next() Step {
	step, err := c.in.ReadByte()
	if err != nil {
		return End
	}
	return Step(step)
}

// Exit ends a fork's process, with err on standard error.
func Exit(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}
