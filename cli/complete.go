package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gcbench/gcbench/internal/analyze/compare"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/measure/catalog"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/calibration"
	"github.com/gcbench/gcbench/internal/model/compile"
	"github.com/gcbench/gcbench/internal/plan"
	"github.com/gcbench/gcbench/internal/record"
)

// addCompletions says what a shell offers for each argument and flag. What is not listed gets nothing.
func addCompletions(root *cobra.Command) {
	root.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	files := cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	folders := cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	runs, calibrations := filesEnding("csv"), filesEnding("json")
	sweeps, builtIn := plan.Ready.Names(), compile.BuiltIn.Names()

	arguments := map[string]cobra.CompletionFunc{
		"init": first(1, folders), "schema": first(1, oneOf(fileKinds...)), "list": first(1, completeCollector),
		"run": first(1, yamlFileOr(sweeps)), "minheap": first(1, yamlFileOr(builtIn)), "check": first(1, yamlFileOr(slices.Concat(sweeps, builtIn))),
		"report": runs, "compare": first(2, runs), "history": first(1, folders), "merge": folders,
		"log": files, "fit": files, "diagnose": files, "tune": files,
	}
	// A flag goes by its name alone, unless a command means something else by it.
	flags := map[string]cobra.CompletionFunc{
		"out": folders, "dir": folders, "runs": folders, "prepare": files, "cleanup": files, "load": files,
		"collector": completeCollector, "baseline": completeCollector, "metric": severalOf(func() []string { return compare.Columns(record.Metrics()) }), "runtime": oneOf("go", "jvm"), "schedule": oneOf("alone", "turns"),
		"fail-on": oneOf(string(compare.Regressed), string(compare.Inconclusive)), "latency-unit": oneOf("ns", "us", "ms", "s"),
		"compare format": oneOf("text", "markdown", "json"), "log format": oneOf("text", "json", "html", "csv"), "diagnose format": oneOf("text", "json"),
		"calibrate out": calibrations, "calibrate from": calibrations, "calibrate collector": severalOf(calibratedModels), "fit out": filesEnding("yaml", "yml"),
	}
	for _, cmd := range root.Commands() {
		cmd.ValidArgsFunction = arguments[cmd.Name()]
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			complete := flags[cmd.Name()+" "+flag.Name]
			if complete == nil {
				complete = flags[flag.Name]
			}
			if complete != nil {
				_ = cmd.RegisterFlagCompletionFunc(flag.Name, complete) // fails only for a flag that is missing, or has one
			}
		})
	}
}

// first completes only the first count arguments.
func first(count int, complete cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) >= count {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return complete(cmd, args, typed)
	}
}

func filesEnding(extensions ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(extensions, cobra.ShellCompDirectiveFilterFileExt)
}

func oneOf(words ...string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		return startingWith(typed, words), cobra.ShellCompDirectiveNoFileComp
	}
}

// severalOf completes the last word of a list with commas.
func severalOf(words func() []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		done := typed[:strings.LastIndex(typed, ",")+1]
		unused := lists.Filter(words(), func(word string) bool { return !slices.Contains(strings.Split(done, ","), word) })
		return startingWith(typed, lists.Map(unused, func(word string) string { return done + word })), cobra.ShellCompDirectiveNoFileComp
	}
}

func completeCollector(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	described := lists.Map(catalog.Kinds(), func(kind target.Kind) string { return cobra.CompletionWithDesc(kind.Name, kind.Summary) })
	return startingWith(typed, described), cobra.ShellCompDirectiveNoFileComp
}

// yamlFileOr offers built-in names and YAML files. A shell lists either words or
// files, so while a name may be meant, this folder's files are given as words.
func yamlFileOr(names []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		words := startingWith(typed, names)
		if len(words) == 0 {
			return []string{"yaml", "yml"}, cobra.ShellCompDirectiveFilterFileExt
		}
		entries, _ := os.ReadDir(".") // a folder that cannot be read offers nothing
		for _, entry := range entries {
			switch name := entry.Name(); {
			case strings.HasPrefix(name, "."):
			case entry.IsDir():
				words = append(words, name+"/")
			case filepath.Ext(name) == ".yaml" || filepath.Ext(name) == ".yml":
				words = append(words, name)
			}
		}
		return startingWith(typed, words), cobra.ShellCompDirectiveNoFileComp
	}
}

func startingWith(typed string, words []string) []string {
	return lists.Filter(words, func(word string) bool { return strings.HasPrefix(word, typed) })
}

func calibratedModels() []string {
	return lists.Map(calibration.BuiltIn().Collectors, func(fit calibration.Fit) string { return fit.Model })
}
