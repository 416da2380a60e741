package cli

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/textfile"
	"github.com/gcbench/gcbench/internal/render/table"
)

//go:embed starter/*.yaml
var starter embed.FS

// schemaDir is where the first line of each starter file looks for its schema.
const schemaDir = ".gcbench"

func initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init [DIR]",
		Short: "Write a commented sweep and workload to start from",
		Long: `Write sweep.yaml and workload.yaml in DIR, or in this folder. They run in a few
seconds, and their comments explain the keys and how to add your own program.

Their JSON Schemas go in DIR/` + schemaDir + `, for your editor. No file is overwritten.`,
		Example: `  gcbench init
  gcbench init bench`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir := "."
			if len(args) == 1 {
				dir = args[0]
			}
			if err := checkStarterDir(dir); err != nil {
				return err
			}
			if err := writeStarter(dir); err != nil {
				return fmt.Errorf("%w; mend that, or name another folder", err)
			}
			sweep := filepath.Join(dir, "sweep.yaml")
			out := table.NewPrinter(cmd.OutOrStdout())
			out.Linef("Wrote %s and %s. Next:\n", sweep, filepath.Join(dir, "workload.yaml"))
			if strings.HasPrefix(sweep, "-") {
				sweep = "./" + sweep // or it would be read as a flag
			}
			out.Row("gcbench check "+escape.Shell(sweep), "# prints the plan")
			out.Row("gcbench run "+escape.Shell(sweep), "# takes a few seconds")
			return out.Flush()
		},
	}
}

func checkStarterDir(dir string) error {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return fault.Inputf("%s is a file; name a folder", dir)
	}
	for _, kind := range fileKinds {
		path := filepath.Join(dir, kind+".yaml")
		if _, err := os.Lstat(path); err == nil {
			return fault.Inputf("%s is there already, so nothing was written; name another folder, as in 'gcbench init bench'", path)
		}
	}
	return nil
}

// writeStarter leaves both YAML files or neither, so that it can be run again.
func writeStarter(dir string) error {
	if err := os.MkdirAll(filepath.Join(dir, schemaDir), 0o777); err != nil {
		return textfile.Explain(filepath.Join(dir, schemaDir), err)
	}
	for _, kind := range fileKinds {
		var text strings.Builder
		if err := writeSchema(&text, kind); err != nil {
			return err
		}
		if err := textfile.Create(filepath.Join(dir, schemaDir, kind+".schema.json"), text.String()); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	for i, kind := range fileKinds {
		text, err := starter.ReadFile("starter/" + kind + ".yaml")
		if err == nil {
			err = textfile.Create(filepath.Join(dir, kind+".yaml"), string(text))
		}
		if err != nil {
			for _, written := range fileKinds[:i] {
				err = errors.Join(err, os.Remove(filepath.Join(dir, written+".yaml")))
			}
			return err
		}
	}
	return nil
}
