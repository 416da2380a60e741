// Package checkout copies a commit of a git repository into a folder. It only
// reads the repository: the work tree, the index and .git stay as they were,
// however gcbench ends.
package checkout

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/base/fault"
)

// Repository is a git work tree.
type Repository struct {
	// Root has no symbolic links in it.
	Root string
}

// readOnly turns off each way in which git, given an index of our own, would still write to .git or run a hook.
var readOnly = []string{
	"--no-optional-locks", "-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "-c", "index.sparse=false",
	"-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull, "-c", "submodule.recurse=false",
}

// hookVariables are set when git runs a hook, and would send every command to that one repository and its index.
var hookVariables = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX"}

func git(ctx context.Context, dir, index string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", slices.Concat(readOnly, args)...)
	cmd.Dir = dir
	cmd.Env = slices.DeleteFunc(os.Environ(), func(item string) bool {
		name, _, _ := strings.Cut(item, "=")
		return slices.Contains(hookVariables, name)
	})
	if index != "" {
		cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+index)
	}
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		message, _, _ := strings.Cut(strings.TrimPrefix(stderr.String(), "fatal: "), "\n")
		return "", cmp.Or(ctx.Err(), errors.New(cmp.Or(message, err.Error())))
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}

// Find returns the repository that holds dir.
func Find(ctx context.Context, dir string) (Repository, error) {
	if _, err := exec.LookPath("git"); err != nil {
		return Repository{}, fault.Inputf("git is not on PATH; install it")
	}
	root, err := git(ctx, dir, "", "rev-parse", "--show-toplevel")
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err != nil {
		return Repository{}, cmp.Or(ctx.Err(), fault.Inputf("%s is not in a git work tree (%w); run it from a clone", dir, err))
	}
	return Repository{root}, nil
}

// Commit returns the hash of the commit that ref names.
func (r Repository) Commit(ctx context.Context, ref string) (string, error) {
	// Two steps, since a suffix would become part of a search such as ":/fix".
	hash, err := git(ctx, r.Root, "", "rev-parse", "--verify", "--quiet", "--end-of-options", ref)
	if err == nil {
		hash, err = git(ctx, r.Root, "", "rev-parse", "--verify", "--quiet", hash+"^{commit}")
	}
	if err == nil && !strings.HasPrefix(hash, "^") {
		return hash, nil
	}
	fix := "give a branch, a tag or a hash, such as origin/main or HEAD~1"
	if shallow, _ := git(ctx, r.Root, "", "rev-parse", "--is-shallow-repository"); shallow == "true" {
		fix = "this clone is shallow, so fetch that commit first"
	}
	return "", cmp.Or(ctx.Err(), fault.Inputf("%q names no commit in %s; %s", ref, r.Root, fix))
}

// Dirty reports whether a tracked file has changes that are not committed.
func (r Repository) Dirty(ctx context.Context) (bool, error) {
	changes, err := git(ctx, r.Root, "", "status", "--porcelain", "--untracked-files=no")
	return changes != "", err
}

// GoSources returns a text that changes when a Go source file or a module's requirements do, whether git tracks them or not.
func (r Repository) GoSources(ctx context.Context) (string, error) {
	names, err := git(ctx, r.Root, "", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", "*.go", "*.s", "*.c", "*.h", "*go.mod", "*go.work")
	var digests []string
	for name := range strings.SplitSeq(names, "\x00") {
		// A build step may write a file again as it was, so its time would not do.
		if data, err := os.ReadFile(filepath.Join(r.Root, name)); err == nil {
			digests = append(digests, fmt.Sprintf("%x", sha256.Sum256(data)))
		}
	}
	slices.Sort(digests)
	return strings.Join(digests, ""), err
}

// Within returns an absolute path as a relative one from the root, if it lies in the work tree.
func (r Repository) Within(path string) (relative string, inside bool) {
	if !filepath.IsAbs(path) {
		return "", false
	}
	// The path may not exist yet, so links are resolved in as much of it as does.
	for dir, rest := path, ""; ; dir, rest = filepath.Dir(dir), filepath.Join(filepath.Base(dir), rest) {
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			relative, err = filepath.Rel(r.Root, filepath.Join(resolved, rest))
			return relative, err == nil && filepath.IsLocal(relative)
		} else if dir == filepath.Dir(dir) {
			return "", false
		}
	}
}

// Copy writes a commit's files into dir, which is absolute, with those of each
// submodule that the work tree has checked out. Unlike git archive, it keeps
// the files that are marked export-ignore, as test data often is.
func (r Repository) Copy(ctx context.Context, commit, dir string) error {
	index := dir + ".gcbench-index"
	defer func() { _ = os.Remove(index) }() // it lies in the caller's scratch folder
	var entries string
	err := os.MkdirAll(dir, 0o777)
	if err == nil {
		_, err = git(ctx, r.Root, index, "read-tree", commit)
	}
	if err == nil {
		_, err = git(ctx, r.Root, index, "checkout-index", "--all", "--prefix="+filepath.ToSlash(dir)+"/")
	}
	if err == nil {
		entries, err = git(ctx, r.Root, index, "ls-files", "--stage", "-z")
	}
	if err != nil {
		return fmt.Errorf("copying commit %s of %s: %w", commit, r.Root, err)
	}
	for entry := range strings.SplitSeq(entries, "\x00") {
		rest, isSubmodule := strings.CutPrefix(entry, "160000 ")
		hash, _, _ := strings.Cut(rest, " ")
		_, path, _ := strings.Cut(rest, "\t")
		if !isSubmodule {
			continue
		}
		if _, err := os.Stat(filepath.Join(r.Root, path, ".git")); err == nil {
			if err := (Repository{filepath.Join(r.Root, path)}).Copy(ctx, hash, filepath.Join(dir, path)); err != nil {
				return err
			}
		}
	}
	return nil
}
