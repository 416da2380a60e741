// Article runs the sweeps behind docs/article.md, prints the ten observations
// with their figures, and rewrites that page's tables and plots. Run it from
// the repository's root, as make article does.
package main

import (
	"context"
	"embed"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"time"

	"github.com/gcbench/gcbench/configs"
	"github.com/gcbench/gcbench/internal/analyze/summary"
	"github.com/gcbench/gcbench/internal/measure/catalog"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/scripts/internal/page"
)

type options struct{ gcbench, out, reuse, page string }

func main() {
	log.SetFlags(0)
	var o options
	flag.StringVar(&o.gcbench, "gcbench", filepath.Join("bin", "gcbench"), "the gcbench `executable`")
	flag.StringVar(&o.out, "out", filepath.Join("runs", "article-"+time.Now().Format("20060102-150405")), "keep the runs in this `folder`, and complete those already there")
	flag.StringVar(&o.reuse, "reuse", "", "take the JVM's runs from this earlier -out `folder`, and run only the model")
	flag.StringVar(&o.page, "page", filepath.Join("docs", "article.md"), "the `file` to rewrite")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := o.reproduce(ctx)
	stop()
	if err != nil {
		log.Fatal("article: ", err)
	}
}

func (o options) reproduce(ctx context.Context) error {
	// A page that cannot be rewritten should not cost a run.
	if err := page.Check(o.page, command); err != nil {
		return err
	}
	jvm, err := o.jvmSide(ctx)
	if err != nil {
		return err
	}
	model, err := o.modelSide(ctx)
	if err != nil {
		return err
	}
	verdicts, figures := tables(model, jvm)
	fmt.Printf("\n%s\n%s\n%s\n", verdicts.Terminal(), figures.Terminal(), origins(model, jvm))
	if err := writePage(o.page, model, jvm); err != nil {
		return err
	}
	fmt.Printf("Rewrote %s. The runs are in %s.\n", o.page, o.out)
	return nil
}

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
	s := &side{family: family, cells: map[cellKey]*summary.Cell{}}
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
