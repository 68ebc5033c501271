package migration_test

import (
	"path/filepath"
	"testing"

	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/hub"
)

// pod is the four containers of a run, under the shipped RBAC.
type pod struct {
	hub       *hub.Hub
	url       string
	clusters  []string
	hubParams []string
}

// run returns what they printed, and the exit code of the first that failed.
func (p pod) run(t *testing.T, step, mode string) (all drive.Output) {
	t.Helper()
	work := filepath.Join(t.TempDir(), "work")
	for _, args := range [][]string{
		{"migrate-fetch", "--url", p.url, "--ref", "refs/heads/main", "--step", step, "--mode", mode},
		append([]string{"migrate-plan"}, p.clusters...),
		append([]string{"migrate-hub", "--kubeconfig", p.hub.Kubeconfig(t), "--as", "system:serviceaccount:slipway:slipway-migration"}, p.hubParams...),
		{"migrate-propose", "--url", p.url},
	} {
		out := drive.Run(t, append(append([]string{"step"}, args...), "--work", work)...)
		if all = (drive.Output{Code: out.Code, Stdout: all.Stdout + out.Stdout, Stderr: all.Stderr + out.Stderr}); all.Code != 0 {
			break
		}
	}
	return all
}
