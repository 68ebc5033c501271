package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"slipway.dev/slipway/test/fleetgen"
)

// processBaseline times what a team does without slipway: one kustomize process for each cluster, on all cores.
// The processes share nothing and the clusters are alike, so it times a sample and scales that.
func (b *bench) processBaseline(ctx context.Context, f fleet) (time.Duration, error) {
	dir, err := b.generate(ctx, f)
	if known, ok := b.baselines[dir]; ok || err != nil {
		return known, err
	}
	n := min(b.baselineSample, f.clusters)
	var folders strings.Builder
	for i := range n {
		folders.WriteString(filepath.Join(dir, fleetgen.Folder(i)) + "\x00")
	}
	cmd := exec.CommandContext(ctx, "xargs", "-0", "-n1", "-P"+strconv.Itoa(runtime.NumCPU()), b.kustomize, "build")
	cmd.Stdin = strings.NewReader(folders.String())
	s, err := measureBuild(cmd, n)
	if err == nil {
		b.baselines[dir] = s.wall * time.Duration(f.clusters) / time.Duration(n)
	}
	return b.baselines[dir], err
}

// libraryBaseline runs buildWithLibrary in a child, which starts with no schema loaded and an empty heap.
func (b *bench) libraryBaseline(f fleet) measurement {
	return func(ctx context.Context) (sample, error) {
		dir, err := b.generate(ctx, f)
		if err != nil {
			return sample{}, err
		}
		self, err := os.Executable()
		if err != nil {
			return sample{}, err
		}
		return measureBuild(exec.CommandContext(ctx, self, "-library", dir, "-clusters", strconv.Itoa(f.folders)), f.clusters)
	}
}

// buildWithLibrary renders as Flux and Kargo do: one folder at a time, in one process.
func buildWithLibrary(out io.Writer, dir string, folders int) error {
	for i := range folders {
		objects, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(filesys.MakeFsOnDisk(), filepath.Join(dir, fleetgen.Folder(i)))
		if err != nil {
			return err
		}
		text, err := objects.AsYaml()
		if err == nil {
			_, err = out.Write(text)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// measureBuild requires a command to print the YAML of that many clusters.
func measureBuild(cmd *exec.Cmd, clusters int) (sample, error) {
	var out bytes.Buffer
	cmd.Stdout = &out
	s, err := measure(cmd)
	if got := bytes.Count(out.Bytes(), []byte("\nkind: ClusterDeployment\n")); err == nil && got != clusters {
		err = fmt.Errorf("%s built %d clusters, want %d", cmd, got, clusters)
	}
	return s, err
}
