package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"sigs.k8s.io/yaml"
)

// taskSteps returns the commands of the Task's steps, in order.
func taskSteps() ([]string, error) {
	text, err := os.ReadFile("pipelines/render-task.yaml")
	if err != nil {
		return nil, err
	}
	var task struct {
		Spec struct {
			Steps []struct{ Ref struct{ Name string } }
		}
	}
	err = yaml.Unmarshal(text, &task)
	var steps []string
	for _, step := range task.Spec.Steps {
		steps = append(steps, strings.TrimPrefix(step.Ref.Name, "slipway-"))
	}
	return steps, err
}

// publishFirstInSteps runs a process for each step, as a pod does. It leaves out Tekton's own waits between them.
func (r *remote) publishFirstInSteps(ctx context.Context) (total sample, err error) {
	steps, err := taskSteps()
	if err != nil {
		return total, err
	}
	dir := r.dir + ".pod"
	defer os.RemoveAll(dir)
	shared, counts := filepath.Join(dir, "work"), filepath.Join(dir, "counts")
	if err := os.MkdirAll(shared, 0o755); err != nil {
		return total, err
	}
	args := map[string][]string{
		"fetch":   {"--url", r.url, "--ref", "main"},
		"publish": {"--url", r.url},
		"report":  {"--url", r.url, "--result", counts},
	}
	for _, step := range steps {
		s, err := measure(exec.CommandContext(ctx, r.slipway, append([]string{"step", step, "--work", shared}, args[step]...)...))
		if err != nil {
			return total, err
		}
		total = sample{total.wall + s.wall, max(total.peak, s.peak)}
	}
	r.published++
	var got struct{ Folders, Changed int }
	text, err := os.ReadFile(counts)
	if err != nil || json.Unmarshal(text, &got) != nil || got.Folders != r.folders || got.Changed != r.folders {
		return total, fmt.Errorf("the steps count %q, want %d folders changed", text, r.folders)
	}
	return total, r.verifyCommit(ctx, work{changed: r.folders})
}
