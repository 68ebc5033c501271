package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// withSchemas publishes a fleet with Open Cluster Management's CRD in its schemas and, given the corpus, Hive's.
func (b *bench) withSchemas(ctx context.Context, transport string) ([]row, error) {
	baseline, err := b.processBaseline(ctx, usual(b.clusters))
	if err != nil {
		return nil, err
	}
	crds, what, err := realCRDs(ctx)
	if err != nil {
		return nil, err
	}
	m, err := alternate(ctx, b.firstRuns, b.onNewRemote(transport, usual(b.clusters), func(r *remote, ctx context.Context) (sample, error) {
		if _, err := r.push(ctx, func(r *remote) (int, error) { return 0, copyFiles(crds, filepath.Join(r.clone, "schemas")) }); err != nil {
			return sample{}, err
		}
		return r.publishFirst(ctx)
	}))
	if err != nil {
		return nil, err
	}
	return []row{faster(fmt.Sprintf("first publish with %s, %d clusters", what, b.clusters), m[0].wall, processes, baseline, 4)}, nil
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

func copyFiles(files []string, dir string) error {
	err := os.Mkdir(dir, 0o755)
	for i := 0; i < len(files) && err == nil; i++ {
		var data []byte
		if data, err = os.ReadFile(files[i]); err == nil {
			err = os.WriteFile(filepath.Join(dir, filepath.Base(files[i])), data, 0o644)
		}
	}
	return err
}
