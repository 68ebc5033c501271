package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// review sets the reviews of a one-cluster change beside that change's publish.
func (b *bench) review(ctx context.Context, transport string) ([]row, error) {
	log.Printf("%s: diffing one change in %d clusters", transport, b.clusters)
	r, err := b.newRemote(ctx, transport, b.clusters)
	if err == nil {
		_, err = r.publishFirst(ctx)
	}
	if err != nil {
		return nil, err
	}
	publish, err := repeat(ctx, b.runs, r.publishChange)
	if err != nil {
		return nil, err
	}
	diff, err := repeat(ctx, b.runs, r.diffLastChange)
	if err != nil {
		return nil, err
	}
	of := fmt.Sprintf(" of a one-cluster change, %d clusters", b.clusters)
	check, err := repeat(ctx, b.runs, r.checkLastChange(r.url, "--ref", "main"))
	rows := []row{within("diff"+of, diff.wall, publish.wall, 2), within("check --base"+of, check.wall, publish.wall, 3)}
	if err != nil || transport != local {
		return rows, err
	}
	clone := r.dir + ".clone"
	if _, err := git(ctx, r.work, "clone", "--quiet", r.dir, clone); err != nil {
		return nil, err
	}
	check, err = repeat(ctx, b.runs, r.checkLastChange(clone))
	return append(rows, within("check --base in a working tree"+of, check.wall, publish.wall, 3)), err
}

// checkLastChange returns a measurement that requires every cluster to be checked against the rendered branch.
func (r *remote) checkLastChange(source ...string) func(context.Context) (sample, error) {
	return func(ctx context.Context) (sample, error) {
		base, err := git(ctx, r.dir, "rev-parse", "main~")
		if err != nil {
			return sample{}, err
		}
		var out bytes.Buffer
		cmd := exec.CommandContext(ctx, r.slipway, append([]string{"check", "--base", base, "-o", "json"}, source...)...)
		cmd.Stdout = &out
		s, err := measure(cmd)
		var got outcome
		if err == nil {
			err = json.Unmarshal(out.Bytes(), &got)
		}
		return s, cmp.Or(err, got.verify("", r.clusters, 1))
	}
}

func (r *remote) diffLastChange(ctx context.Context) (sample, error) {
	base, err := git(ctx, r.dir, "rev-parse", "main~")
	if err != nil {
		return sample{}, err
	}
	var out bytes.Buffer
	cmd := exec.CommandContext(ctx, r.slipway, "diff", r.url, "--ref", "main", "--base", base, "-o", "json")
	cmd.Stdout = &out
	s, err := measure(cmd)
	var got struct{ Effects, Clusters []json.RawMessage }
	if err == nil && (json.Unmarshal(out.Bytes(), &got) != nil || len(got.Effects) != 1 || len(got.Clusters) != 1) {
		err = fmt.Errorf("want one effect on one cluster, got %s", tail(out.Bytes()))
	}
	return s, err
}

// withSchemas publishes a fleet with Open Cluster Management's CRD in its schemas and, given the corpus, Hive's.
func (b *bench) withSchemas(ctx context.Context, transport string) ([]row, error) {
	baseline, err := b.measureBaseline(ctx)
	if err != nil {
		return nil, err
	}
	crds, what, err := realCRDs(ctx)
	if err != nil {
		return nil, err
	}
	log.Printf("%s: publishing %d clusters with %s", transport, b.clusters, what)
	first, err := repeat(ctx, b.firstRuns, func(ctx context.Context) (sample, error) {
		r, err := b.newRemote(ctx, transport, b.clusters)
		if err == nil {
			err = r.commitSchemas(ctx, crds)
		}
		if err != nil {
			return sample{}, err
		}
		return r.publishFirst(ctx)
	})
	return []row{faster(fmt.Sprintf("first publish with %s, %d clusters", what, b.clusters), first.wall, baseline, 4)}, err
}

func realCRDs(ctx context.Context) (files []string, what string, err error) {
	module, err := exec.CommandContext(ctx, "go", "list", "-m", "-f", "{{.Dir}}", "open-cluster-management.io/api").Output()
	if err != nil {
		return nil, "", err
	}
	files, _ = filepath.Glob(strings.TrimSpace(string(module)) + "/cluster/v1/*.crd.yaml")
	if os.Getenv("SLIPWAY_CORPUS") == "" {
		return files, "OCM's schema alone (no SLIPWAY_CORPUS)", nil
	}
	more, err := filepath.Glob(os.Getenv("SLIPWAY_CORPUS") + "/crds/*.yaml")
	return append(files, more...), "Hive's and OCM's schemas", err
}

// commitSchemas works in a clone, so that the other scenarios' fleet stays as it is.
func (r *remote) commitSchemas(ctx context.Context, crds []string) error {
	clone := r.dir + ".schemas"
	defer os.RemoveAll(clone)
	_, err := git(ctx, r.work, "clone", "--quiet", r.dir, clone)
	if err == nil {
		err = os.Mkdir(filepath.Join(clone, "schemas"), 0o755)
	}
	for i := 0; i < len(crds) && err == nil; i++ {
		var data []byte
		if data, err = os.ReadFile(crds[i]); err == nil {
			err = os.WriteFile(filepath.Join(clone, "schemas", filepath.Base(crds[i])), data, 0o644)
		}
	}
	if err != nil {
		return err
	}
	return gitSteps(ctx, clone, []string{"add", "--all"}, []string{"commit", "--quiet", "--message=Add the schemas"}, []string{"push", "origin", "main"})
}
