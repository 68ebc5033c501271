//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"
)

// finish waits for a PipelineRun, given as kind/name, and returns whether it succeeded and what its steps printed.
func finish(t testing.TB, run string) (succeeded bool, logs string) {
	t.Helper()
	kubectl(t, "wait", run, "--for", "jsonpath={.status.completionTime}", "--timeout", patience.String())
	status, message, _ := strings.Cut(kubectl(t, "get", run, "--output", "jsonpath={.status.conditions[0].status} {.status.conditions[0].message}"), " ")
	return status == "True", message + "\n" + kubectl(t, "logs", "--selector", podsOf(run), "--all-containers", "--prefix", "--tail", "-1", "--ignore-errors")
}

func podsOf(run string) string {
	return "tekton.dev/pipelineRun=" + run[strings.LastIndex(run, "/")+1:]
}

func succeed(t testing.TB, run string) (logs string) {
	t.Helper()
	succeeded, logs := finish(t, run)
	if !succeeded {
		t.Fatalf("%s failed: %s", run, logs)
	}
	return logs
}

// idleRun returns a PipelineRun of one pod whose steps do nothing.
func idleRun(t testing.TB, steps int) string {
	step := fmt.Sprintf(`{image: %q, command: [/bin/busybox, "true"]},`, setting(t, "E2E_BUSYBOX_IMAGE"))
	return `apiVersion: tekton.dev/v1
kind: PipelineRun
metadata: {generateName: idle-}
spec:
  taskRunTemplate: {podTemplate: {securityContext: {runAsNonRoot: true, runAsUser: 65532, seccompProfile: {type: RuntimeDefault}}}}
  pipelineSpec:
    tasks:
    - name: idle
      taskSpec:
        stepTemplate: {securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}
        steps: [` + strings.Repeat(step, steps) + "]\n"
}
