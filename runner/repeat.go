package runner

import "errors"

// RepeatWith stores the sweep's file and any further flags of "gcbench run", from
// which a verdict gives the command that repeats it. It must follow [Against].
func RepeatWith(sweepFile string, flags ...string) Option {
	return func(s *settings) error {
		if s.against == nil {
			return errors.New("runner.RepeatWith must follow runner.Against")
		}
		s.against.Sweep = sweepFile
		s.against.Flags = flags
		return nil
	}
}
