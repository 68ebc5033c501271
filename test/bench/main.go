// Command bench measures `slipway publish` on generated fleets against kustomize and an earlier release, and fails if a
// target is missed. Run it with `make bench`.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
)

type options struct {
	slipway, earlier, kustomize, keep        string
	library                                  string
	scenarios, http                          []string
	clusters, folderClusters, baselineSample int
	historyClusters, history                 int
	firstRuns, runs                          int
}

func main() {
	log.SetFlags(0)
	if err := run(parseFlags()); err != nil {
		log.Fatal("bench: ", err)
	}
}

func parseFlags() options {
	o := options{scenarios: scenarioNames(), http: []string{"changes"}}
	flag.StringVar(&o.slipway, "slipway", "bin/slipway", "the binary to measure")
	flag.StringVar(&o.earlier, "earlier", "bin/tools/slipway-5ec3d4f", "the binary of the release that a first publish must keep up with")
	flag.StringVar(&o.kustomize, "kustomize", "bin/tools/kustomize", "the binary for the baseline")
	flag.StringVar(&o.keep, "keep", "", "work in this new `folder` and leave it there, for profiling")
	flag.StringVar(&o.library, "library", "", "only print what kustomize's library builds for each cluster of the fleet in this `folder`")
	flag.IntVar(&o.clusters, "clusters", 1000, "clusters in the fleet; the scale scenario has ten times as many")
	flag.IntVar(&o.folderClusters, "folder-clusters", 600, "clusters in the folder scenario's one folder")
	flag.IntVar(&o.baselineSample, "baseline-sample", 100, "clusters to run a kustomize process for; the time is scaled to the fleet")
	flag.IntVar(&o.history, "history", 300, "commits that the history scenario grows the rendered branch to")
	flag.IntVar(&o.historyClusters, "history-clusters", 100, "clusters in the history scenario's fleet")
	flag.IntVar(&o.firstRuns, "first-runs", 3, "first publishes to take the median of; the scale scenario has one")
	flag.IntVar(&o.runs, "runs", 7, "changes of each kind to take the median of")
	scenarioFlag(&o.scenarios, "scenarios", "run on a local repo")
	scenarioFlag(&o.http, "http", "run over HTTP")
	flag.Parse()
	return o
}

func scenarioFlag(list *[]string, name, use string) {
	all := scenarioNames()
	usage := fmt.Sprintf("%s this `subset` of %s (default %s)", use, strings.Join(all, ","), strings.Join(*list, ","))
	flag.Func(name, usage, func(value string) error {
		*list = strings.FieldsFunc(value, func(r rune) bool { return r == ',' })
		for _, item := range *list {
			if !slices.Contains(all, item) {
				return fmt.Errorf("%q is not one of %s", item, strings.Join(all, ", "))
			}
		}
		return nil
	})
}

func run(o options) error {
	if flag.NArg() > 0 || min(o.clusters, o.folderClusters, o.baselineSample, o.historyClusters, o.history, o.firstRuns, o.runs) < 1 {
		return errors.New("it takes only flags, and every count must be at least 1: see -help")
	}
	if o.library != "" {
		return buildWithLibrary(os.Stdout, o.library, o.clusters)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	dir, err := workFolder(o.keep)
	if err != nil {
		return err
	}
	if o.keep == "" {
		defer os.RemoveAll(dir)
	}
	b := newBench(o, dir)
	defer b.close()
	rows, err := b.runScenarios(ctx)
	fmt.Printf("\n%s/%s, %d cores. Times are medians; memory is the highest peak of any run.\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	return errors.Join(err, report(os.Stdout, rows))
}

func workFolder(keep string) (string, error) {
	if keep == "" {
		return os.MkdirTemp("", "slipway-bench-")
	}
	if err := os.Mkdir(keep, 0o755); err != nil {
		return "", err
	}
	log.Printf("keeping the fleets in %s/fleets and the published repos in %[1]s/remotes", keep)
	return filepath.Abs(keep)
}
