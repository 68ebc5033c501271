package states_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/status"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/hub"
)

// checkSteps is applied to every status in this package. What needs a person must say what to do.
func checkSteps(s v1alpha1.FleetClusterStatus) error {
	paused := slices.ContainsFunc(s.Pools, func(p v1alpha1.PoolStatus) bool { return p.State == v1alpha1.PoolPaused })
	if (paused || status.Troubled(&v1alpha1.FleetCluster{Status: s})) && len(s.NextSteps) == 0 {
		return errors.New("it needs a person, and has no next step")
	}
	if meta.IsStatusConditionTrue(s.Conditions, v1alpha1.ConditionDegraded) && s.Message == "" {
		return errors.New("it is degraded, and does not say why")
	}
	for i, step := range s.NextSteps {
		switch {
		case step.Text == "" || strings.Contains(step.Text, "kubectl") || len(step.Command) < 2:
			return fmt.Errorf("%+v should have a text, and a command apart from it", step)
		case step.Deletes != slices.Contains(step.Command, "delete"):
			return fmt.Errorf("%+v should be marked if and only if it deletes", step)
		case len(s.Actions) != len(s.NextSteps) || !strings.Contains(s.Actions[i], step.Command[len(step.Command)-1]):
			return fmt.Errorf("the actions %q lack %+v", s.Actions, step)
		}
	}
	return nil
}

func TestEveryFaultInTheTablesHasANextStep(t *testing.T) {
	for _, table := range tables() {
		for _, row := range table.Rows {
			if (row.Meaning == provider.Fault) != (row.Advice != "") {
				t.Errorf("%s %s has the advice %q", table.Kind.Name, row.Type, row.Advice)
			}
		}
	}
}

func TestAFailedReadHasANextStep(t *testing.T) {
	for _, s := range slices.Concat(folders(), registrations()) {
		h := newMemoryHub(current, s.objects)
		h.err = errors.New("refused")
		fixture.Must(t, compare(memoryName, "phase=Unknown | nextSteps.0.command=[slipway doctor]", h.reconcile(t)))
	}
}

func TestTheCommandThatDeletesAStoppedInstallSparesARunningCluster(t *testing.T) {
	h := hub.Start(t, hub.SmallCRD(hive, "ClusterDeployment").Dir(t))
	steps := newMemoryHub(current, []item{stoppedCD}).reconcile(t).NextSteps
	flags := []string{"--kubeconfig", h.Kubeconfig(t), "--cache-dir", t.TempDir()}
	kubectl := func(args ...string) string {
		out, err := exec.Command(filepath.Join(os.Getenv("KUBEBUILDER_ASSETS"), "kubectl"), slices.Concat(flags, args)...).Output()
		fixture.Must(t, err)
		return string(out)
	}
	leftAfter := func(it item) string {
		fixture.Must(t, h.Create(t, it.object(memoryName, current)))
		kubectl(steps[len(steps)-1].Command[1:]...)
		return kubectl("get", "clusterdeployments", "-A", "-o", "jsonpath={.items[*].metadata.name}")
	}
	fixture.Same(t, "what is left of another install", "other", leftAfter(stoppedCD.with("metadata: {name: other}")))
	fixture.Same(t, "what is left of the stopped install", "other", leftAfter(stoppedCD))
	fixture.Same(t, "what is left once it has been installed", memoryName+" other", leftAfter(runningCD))
}

// runSteps gives kubectl one command of each form, unless it is for a kind that this hub lacks.
func runSteps(t *testing.T, h *hub.Hub) {
	var list v1alpha1.FleetClusterList
	fixture.Must(t, h.Client.List(t.Context(), &list))
	kubeconfig, cache, tried := h.Kubeconfig(t), t.TempDir(), map[string]bool{}
	absent := []string{"applications.", "agents.", "dnszones.", "clustersync.", "machines."}
	for _, fc := range list.Items {
		for _, step := range fc.Status.NextSteps {
			form := strings.ReplaceAll(strings.Join(step.Command, " "), fc.Name, "NAME")
			if tried[form] || slices.ContainsFunc(absent, func(kind string) bool { return strings.Contains(form, " "+kind) }) {
				continue
			}
			tried[form] = true
			args := append([]string{"--kubeconfig", kubeconfig, "--cache-dir", cache}, step.Command[1:]...)
			if step.Deletes {
				args = append(args, "--dry-run=server")
			}
			out, err := exec.Command(filepath.Join(os.Getenv("KUBEBUILDER_ASSETS"), "kubectl"), args...).CombinedOutput()
			if err != nil {
				t.Errorf("%s: %v\n%s", form, err, out)
			}
		}
	}
	t.Logf("ran %d forms of command", len(tried))
}
