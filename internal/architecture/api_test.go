package architecture

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/gcexportdata"
	"golang.org/x/tools/go/packages"
)

const releasedAPI = released + "api/"

func TestTheReleasedAPIStillHolds(t *testing.T) {
	today := exportPublicPackages(t)
	if *release {
		if err := os.RemoveAll(releasedAPI); err != nil {
			t.Fatal(err)
		}
		for folder, data := range today {
			store(t, releasedAPI+strings.ReplaceAll(folder, "/", "+")+".export", data)
		}
	}
	files, err := os.ReadDir(releasedAPI)
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		folder := strings.ReplaceAll(strings.TrimSuffix(file.Name(), ".export"), "+", "/")
		if today[folder] == nil {
			t.Errorf("package %s was released, and is gone", folder)
			continue
		}
		before := importAPI(t, folder, read(t, releasedAPI+file.Name()))
		for _, message := range incompatibilities(before, importAPI(t, folder, today[folder])) {
			t.Errorf("%s: %s", folder, message)
		}
	}
}

// exportPublicPackages returns the export data of each package that others can import, by its folder.
func exportPublicPackages(t *testing.T) map[string][]byte {
	t.Helper()
	var paths []string
	// Opening the files here, unlike in go list, tells the test cache what the result depends on.
	eachFile(t, ".", parser.PackageClauseOnly, func(name string, file *ast.File) {
		if pkg := module + path.Dir(name); file.Name.Name != "main" && !isInternal(pkg) && !within(name, "scripts examples") {
			paths = append(paths, pkg)
		}
	})
	slices.Sort(paths)
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, slices.Compact(paths)...)
	if err != nil {
		t.Fatal(err)
	}
	exports := map[string][]byte{}
	for _, pkg := range loaded {
		if len(pkg.Errors) > 0 {
			t.Fatal(pkg.Errors)
		}
		var data bytes.Buffer
		// An empty file set keeps the paths of the checkout and the toolchain out of the data.
		if err := gcexportdata.Write(&data, token.NewFileSet(), pkg.Types); err != nil {
			t.Fatal(err)
		}
		exports[strings.TrimPrefix(pkg.PkgPath, module)] = data.Bytes()
	}
	return exports
}

func isInternal(pkg string) bool {
	return strings.HasPrefix(pkg, module) && slices.Contains(strings.Split(pkg, "/"), "internal")
}

// An api is a public package, with the internal packages that it mentions by their names.
type api struct {
	public   *types.Package
	internal map[string]*types.Package
}

// importAPI gives each internal package a path made of its name alone, since users cannot tell where it lives.
func importAPI(t *testing.T, folder string, data []byte) api {
	t.Helper()
	mentioned := map[string]*types.Package{}
	public, err := gcexportdata.Read(bytes.NewReader(data), token.NewFileSet(), mentioned, module+folder)
	if err != nil {
		t.Fatalf("%s: %v", folder, err)
	}
	internal := map[string]*types.Package{}
	for importPath, pkg := range mentioned {
		if !isInternal(importPath) {
			continue
		}
		if internal[pkg.Name()] != nil {
			t.Fatalf("%s mentions two internal packages named %s, which this test cannot tell apart", folder, pkg.Name())
		}
		setPath(pkg, module+"internal/"+pkg.Name())
		internal[pkg.Name()] = pkg
	}
	return api{public: public, internal: internal}
}

// setPath overwrites pkg in place, because its objects point to it and go/types has no setter.
func setPath(pkg *types.Package, importPath string) {
	moved := types.NewPackage(importPath, pkg.Name())
	for _, name := range pkg.Scope().Names() {
		moved.Scope().Insert(pkg.Scope().Lookup(name))
	}
	*pkg = *moved
}

// subject finds the type in a message of apidiff, such as "Job.Seed: removed" or "(*Job).Run: removed".
var subject = regexp.MustCompile(`^[(*]*(\w+)`)

func incompatibilities(before, after api) []string {
	var messages []string
	for _, change := range apidiff.Changes(before.public, after.public).Changes {
		if !change.Compatible {
			messages = append(messages, change.Message)
		}
	}
	// apidiff compares only the names of another package's types, so those that users reach need a pass of their own.
	reached := reach{}
	for _, name := range before.public.Scope().Names() {
		if token.IsExported(name) {
			reached.add(before.public.Scope().Lookup(name).Type())
		}
	}
	for name, old := range before.internal {
		current := after.internal[name]
		if current == nil {
			current = types.NewPackage(old.Path(), name)
		}
		for _, change := range apidiff.Changes(old, current).Changes {
			match := subject.FindStringSubmatch(change.Message)
			if !change.Compatible && (match == nil || reached[old.Scope().Lookup(match[1])]) {
				messages = append(messages, name+"."+change.Message)
			}
		}
	}
	slices.Sort(messages)
	return messages
}

// reach holds the named types that a user gets to through exported fields, methods and signatures.
type reach map[types.Object]bool

func (r reach) add(typ types.Type) {
	switch typ := types.Unalias(typ).(type) {
	case *types.Named:
		for argument := range typ.TypeArgs().Types() {
			r.add(argument)
		}
		if r[typ.Obj()] {
			return
		}
		r[typ.Obj()] = true
		r.add(typ.Underlying())
		for method := range typ.Methods() {
			r.addExported(method)
		}
	case *types.Interface:
		for method := range typ.Methods() {
			r.addExported(method)
		}
	case *types.Struct:
		for field := range typ.Fields() {
			if field.Exported() || field.Embedded() {
				r.add(field.Type())
			}
		}
	case *types.Signature:
		r.add(typ.Params())
		r.add(typ.Results())
	case *types.Tuple:
		for variable := range typ.Variables() {
			r.add(variable.Type())
		}
	case *types.Map:
		r.add(typ.Key())
		r.add(typ.Elem())
	case interface{ Elem() types.Type }:
		r.add(typ.Elem())
	}
}

func (r reach) addExported(method *types.Func) {
	if method.Exported() {
		r.add(method.Type())
	}
}
