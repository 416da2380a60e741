// Package architecture holds the source to the directions of docs/architecture.md. It has only tests.
package architecture

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/gcbench/gcbench/"

// A rule is for the packages in some folders, and those below them that have no rule of their own.
// Each field is a list of folders, with spaces between.
type rule struct {
	folders string
	// may is what they may import from this module, beside their own folder.
	may string
	// never is what they may not reach, even through another package.
	never string
	// libraries, if it is set, is all that they may reach outside the standard library and this module.
	libraries string
}

const (
	leaves     = "internal/base internal/analyze/histogram internal/analyze/mmu internal/analyze/stats "
	targets    = "collectors internal/measure/catalog internal/measure/goruntime internal/measure/jvm internal/measure/modelled"
	everything = "collectors configs harness internal reports results runner workloads "
	none       = "-"
)

var rules = []rule{
	{folders: leaves + "internal/logs", may: leaves},
	{folders: "configs"},
	{folders: "internal/record", may: leaves},

	{folders: "internal/model/program", libraries: none},
	{folders: "internal/model/simulation", may: leaves + "internal/model/program"},
	{folders: "internal/model", may: leaves + "internal/record workloads"},
	{folders: "workloads", may: leaves + "internal/model/program"},

	{folders: "collectors", may: leaves + "internal/model/program internal/model/simulation"},
	{folders: "collectors/collectortest", may: leaves + "collectors internal/model workloads internal/measure/goruntime/driver"},
	{folders: "collectors/builtin collectors/internal", may: "collectors"},

	{folders: "harness", may: "internal/base/warning internal/measure/gocpu internal/measure/marks", libraries: "golang.org/x/sys"},
	{folders: "internal/measure/gocpu internal/measure/marks internal/measure/wire", libraries: none},
	{folders: "internal/measure/goruntime/driver", may: "internal/measure/gocpu internal/measure/wire internal/analyze/histogram internal/model/program", libraries: none},
	{folders: "internal/measure", may: leaves + "collectors internal/logs internal/model internal/record"},

	{folders: "internal/plan", may: leaves + "configs internal/logs/profiles internal/measure internal/model internal/record workloads", never: targets},
	{folders: "runner", may: leaves + "internal/analyze/compare internal/logs/profiles internal/measure internal/model internal/plan internal/record internal/tools/calibrate results workloads", never: "reports"},

	{folders: "internal/analyze", may: leaves + "internal/record", never: "internal/measure"},
	{folders: "results", may: leaves + "internal/analyze internal/record"},
	{folders: "internal/render", may: leaves + "internal/record"},
	{folders: "reports", may: leaves + "internal/analyze internal/record internal/render results", never: "internal/measure"},

	{folders: "internal/tools cli scripts", may: everything},
	{folders: "cmd", may: "cli"},
	{folders: "examples", may: "cli collectors harness reports results runner workloads"},
}

func within(pkg, folders string) bool {
	return slices.ContainsFunc(strings.Fields(folders), func(folder string) bool { return strings.HasPrefix(pkg+"/", folder+"/") })
}

// ruleFor returns the rule of the nearest folder that has one.
func ruleFor(pkg string) (r rule, folder string) {
	for folder = pkg; folder != "."; folder = path.Dir(folder) {
		if i := slices.IndexFunc(rules, func(r rule) bool { return slices.Contains(strings.Fields(r.folders), folder) }); i >= 0 {
			return rules[i], folder
		}
	}
	return rule{}, ""
}

// eachFile parses the product's files for every platform, without the tests.
func eachFile(t *testing.T, folder string, mode parser.Mode, visit func(name string, file *ast.File)) {
	t.Helper()
	root := os.DirFS("../..")
	err := fs.WalkDir(root, folder, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name() == "testdata" || entry.Name()[0] == '.' || within(name, "bin dist nightly runs")):
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), "../../"+name, nil, mode|parser.SkipObjectResolution)
		if err == nil {
			visit(name, file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// graph holds the whole import paths of each package, by its folder.
type graph map[string][]string

func readGraph(t *testing.T) graph {
	t.Helper()
	g := graph{}
	eachFile(t, ".", parser.ImportsOnly, func(name string, file *ast.File) {
		imports := g[path.Dir(name)]
		for _, spec := range file.Imports {
			if imported, _ := strconv.Unquote(spec.Path.Value); !slices.Contains(imports, imported) {
				imports = append(imports, imported)
			}
		}
		g[path.Dir(name)] = imports
	})
	return g
}

// reach adds to through each path that pkg leads to, with the package that imports it.
func (g graph) reach(pkg string, through map[string]string) map[string]string {
	for _, imported := range g[pkg] {
		if through[imported] == "" {
			through[imported] = pkg
			if ours, found := strings.CutPrefix(imported, module); found {
				g.reach(ours, through)
			}
		}
	}
	return through
}

func TestImportsFlowOneWay(t *testing.T) {
	g := readGraph(t)
	for pkg, imports := range g {
		r, folder := ruleFor(pkg)
		if folder == "" {
			t.Errorf("%s has no rule; give it one here, and a place in docs/architecture.md", pkg)
			continue
		}
		for _, imported := range imports {
			if ours, found := strings.CutPrefix(imported, module); found && !within(ours, folder+" "+r.may) {
				t.Errorf("%s may not import %s", pkg, ours)
			}
		}
		for imported, importer := range g.reach(pkg, map[string]string{}) {
			ours, isOurs := strings.CutPrefix(imported, module)
			site, _, _ := strings.Cut(imported, "/")
			if isOurs && within(ours, r.never) || !isOurs && strings.Contains(site, ".") && r.libraries != "" && !within(imported, r.libraries) {
				t.Errorf("%s may not reach %s, which %s imports", pkg, ours, importer)
			}
		}
	}
	for _, r := range rules {
		for folder := range strings.FieldsSeq(r.folders + " " + r.may + " " + r.never) {
			if _, err := os.Stat("../../" + folder); err != nil {
				t.Errorf("a rule names %s, which is gone", folder)
			}
		}
	}
}

// A model that read any of these would not give the same result from the same seed.
func TestTheModelKnowsNoProcessClockOrFile(t *testing.T) {
	for _, folder := range []string{"collectors", "internal/model/simulation", "internal/model/program"} {
		eachFile(t, folder, 0, func(name string, file *ast.File) {
			if within(name, "collectors/internal/reserve") {
				return // it maps the model's own memory
			}
			ast.Inspect(file, func(node ast.Node) bool {
				switch n := node.(type) {
				case *ast.ImportSpec:
					if imported, _ := strconv.Unquote(n.Path.Value); within(imported, "os io/fs net syscall crypto/rand golang.org/x/sys") {
						t.Errorf("%s imports %s", name, imported)
					}
				case *ast.SelectorExpr:
					if pkg, ok := n.X.(*ast.Ident); ok && pkg.Name == "time" && within(n.Sel.Name, "Now Since Until Sleep After AfterFunc Tick NewTimer NewTicker") {
						t.Errorf("%s calls time.%s", name, n.Sel.Name)
					}
				}
				return true
			})
		})
	}
}
