// Article runs the sweeps behind docs/article.md, prints the ten observations
// with their figures, and rewrites that page's tables and plots. Run it from
// the repository's root, as make article does.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"time"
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
	if _, _, err := readPage(o.page); err != nil {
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
