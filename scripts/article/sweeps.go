package main

import (
	"context"
	"embed"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/gcbench/gcbench/configs"
	"github.com/gcbench/gcbench/internal/measure/catalog"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/record"
)

//go:embed sweeps/*.yaml
var sweeps embed.FS

// sweep is one run of one side. Its name is that of its folder.
type sweep struct {
	name  string
	files embed.FS
	path  string
}

func (o options) modelSide(ctx context.Context) (*side, error) {
	return o.gather(ctx, "model", "",
		sweep{"model-opening", sweeps, "sweeps/opening.yaml"},
		sweep{"model-frequent", sweeps, "sweeps/frequent.yaml"},
		sweep{"model-article", configs.Files, "article.yaml"})
}

func (o options) jvmSide(ctx context.Context) (*side, error) {
	if o.reuse == "" {
		g1, err := target.Find(catalog.Kinds(), "jvm/g1")
		if err != nil {
			return nil, err
		}
		if err := g1.Available(); err != nil {
			log.Printf("The JVM's figures will be unavailable: %v", err)
			return &side{family: "jvm"}, nil
		}
	}
	return o.gather(ctx, "jvm", o.reuse,
		sweep{"jvm-opening", sweeps, "sweeps/opening.yaml"},
		sweep{"jvm-frequent", sweeps, "sweeps/frequent.yaml"},
		sweep{"jvm-article", sweeps, "sweeps/two-cores.yaml"})
}

// gather runs the sweeps on a family of collectors, unless it is given a folder that has their runs.
func (o options) gather(ctx context.Context, family, reuse string, all ...sweep) (*side, error) {
	s := &side{family: family}
	for _, sw := range all {
		dir := filepath.Join(reuse, sw.name)
		if reuse == "" {
			dir = filepath.Join(o.out, sw.name)
			if err := o.run(ctx, sw, family, dir); err != nil {
				return nil, fmt.Errorf("%s: %w", sw.name, err)
			}
		}
		if err := s.read(dir); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (o options) run(ctx context.Context, sw sweep, family, dir string) error {
	text, err := sw.files.ReadFile(sw.path)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(o.out, 0o777); err != nil {
		return err
	}
	file := dir + ".yaml"
	if err := os.WriteFile(file, []byte(strings.ReplaceAll(string(text), "model/", family+"/")), 0o666); err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, o.gcbench, "run", file, "--out", dir)
	if _, err := os.Stat(filepath.Join(dir, record.ManifestFile)); err == nil {
		cmd.Args = append(cmd.Args, "--resume")
	}
	// Ctrl-C reaches gcbench too, which then needs time to store its forks.
	cmd.Cancel = nil
	cmd.Stderr = os.Stderr
	return cmd.Run()
}
