package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/tools/merge"
	"github.com/gcbench/gcbench/results"
)

func mergeCommand() *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:   "merge RUN... --out DIR",
		Short: "Join shards into one run",
		Long: `Join the shards of a sweep, or other runs with like settings, into a new run folder,
and write its reports.

A workload that two unlike hosts measured is refused. A missing shard is a warning,
and can be merged in later.`,
		Example: `  gcbench run sweep --shard 1/2 --out shards/1
  gcbench run sweep --shard 2/2 --out shards/2
  gcbench merge shards/* --out runs/whole`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 || out == "" {
				return errors.New("merge takes the run folders to join, and a new folder as --out")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			var runs []*record.Run
			for _, path := range args {
				run, err := record.Open(path)
				if err != nil {
					return err
				}
				runs = append(runs, run)
			}
			merged, err := merge.Into(out, runs)
			if err != nil {
				return err
			}
			return publish(cmd, (*results.Run)(record.NewHandle(merged)), out)
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "the new run folder `DIR`")
	addAllFlag(cmd)
	return cmd
}
