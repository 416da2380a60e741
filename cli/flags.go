package cli

import (
	"fmt"

	"github.com/spf13/cobra"
)

// needFlags adds a problem for each pair whose first flag was given without its second.
func needFlags(cmd *cobra.Command, problems *[]error, pairs [][2]string) {
	for _, need := range pairs {
		if cmd.Flag(need[0]).Changed && !cmd.Flag(need[1]).Changed {
			*problems = append(*problems, fmt.Errorf("--%s needs --%s too", need[0], need[1]))
		}
	}
}

// parsedFlag reads a flag that has a value or was given, and adds what is wrong with it to problems.
func parsedFlag[T any](cmd *cobra.Command, problems *[]error, name string, parse func(string) (T, error)) (value T) {
	flag := cmd.Flag(name)
	if flag.Value.String() == "" && !flag.Changed {
		return value
	}
	value, err := parse(flag.Value.String())
	if err != nil {
		*problems = append(*problems, fmt.Errorf("--%s: %w", name, err))
	}
	return value
}

// positive refuses what parse reads as zero or less, which would stand for no bound at all.
func positive[T ~int64](parse func(string) (T, error)) func(string) (T, error) {
	return func(text string) (T, error) {
		value, err := parse(text)
		if err == nil && value <= 0 {
			err = fmt.Errorf("%s is out of range; give more than 0", text)
		}
		return value, err
	}
}
