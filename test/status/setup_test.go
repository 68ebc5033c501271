// Package status_test runs `slipway status` on a real API server. No controller runs: the tests write each status.
package status_test

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/internal/cli"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/hub"
)

type world struct {
	*hub.Hub

	t          *testing.T
	kubeconfig string
}

func start(t *testing.T, crds ...string) world {
	t.Helper()
	h := server.Use(t, append(crds, fixture.Root(t, "kustomize/crds"))...)
	return world{h, t, h.Kubeconfig(t)}
}

func (w world) args(args []string) []string {
	return append([]string{"status", "--kubeconfig", w.kubeconfig}, args...)
}

func (w world) status(args ...string) drive.Output {
	w.t.Helper()
	return drive.Run(w.t, w.args(args)...)
}

func (w world) apply(format string, args ...any) {
	w.t.Helper()
	w.Applyf(w.t, format, args...)
}

// cluster writes a FleetCluster named NAME or NAMESPACE.NAME. With no fields of a status, it gets none.
func (w world) cluster(name, status string) {
	w.t.Helper()
	if status != "" {
		status = ", status: {observedGeneration: 1, " + status + "}"
	}
	parts := strings.Split(name, ".")
	w.apply(`{apiVersion: slipway.dev/v1alpha1, kind: FleetCluster, metadata: {name: %s, labels: {space: %s}},
  spec: {clusters: [{apiVersion: hive.openshift.io/v1, kind: ClusterDeployment, namespace: %[2]s, name: %s}]}%s}`, name, parts[0], parts[len(parts)-1], status)
}

func (w world) remove(name string) {
	w.t.Helper()
	o := fixture.Objects(w.t, "{apiVersion: slipway.dev/v1alpha1, kind: FleetCluster, metadata: {name: "+name+"}}")[0]
	fixture.Must(w.t, w.Client.Delete(w.t.Context(), &unstructured.Unstructured{Object: o}))
}

func falseCondition(kind, reason, message string) string {
	return fmt.Sprintf(`{type: %s, status: %q, reason: %s, message: %q, lastTransitionTime: "2026-01-01T00:00:00Z"}`, kind, "False", reason, message)
}

// running is a command in the background.
type running struct {
	t     *testing.T
	stop  context.CancelFunc
	code  chan int
	mutex sync.Mutex
	out   bytes.Buffer
}

func (w world) background(args ...string) *running { return w.inBackground(w.args(args)...) }

func (w world) inBackground(args ...string) *running {
	ctx, cancel := context.WithCancel(w.t.Context())
	r := &running{t: w.t, stop: cancel, code: make(chan int, 1)}
	go func() {
		r.code <- cli.Run(ctx, cli.Env{Stdout: r, Stderr: r, Getenv: func(string) string { return "" }}, args)
	}()
	return r
}

func (r *running) Write(p []byte) (int, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.out.Write(p)
}

func (r *running) text() string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.out.String()
}

func (r *running) prints(text string) {
	r.t.Helper()
	hub.Eventually(r.t, func() error {
		if !strings.Contains(r.text(), text) {
			return fmt.Errorf("want %q in\n%s", text, r.text())
		}
		return nil
	})
}

func (r *running) ends(code int) {
	r.t.Helper()
	hub.Eventually(r.t, func() error {
		if len(r.code) == 0 {
			return fmt.Errorf("it still runs, after\n%s", r.text())
		}
		return nil
	})
	if got := <-r.code; got != code {
		r.t.Fatalf("want exit %d, got %d after\n%s", code, got, r.text())
	}
}

// applyWhole is for a kind whose status is written with the rest.
func (w world) applyWhole(format string, args ...any) {
	w.t.Helper()
	o := fixture.Objects(w.t, fmt.Sprintf(format, args...))[0]
	w.apply("{apiVersion: v1, kind: Namespace, metadata: {name: %s}}", o.Namespace())
	fixture.Must(w.t, w.Client.Apply(w.t.Context(), client.ApplyConfigurationFromUnstructured(&unstructured.Unstructured{Object: o}), client.FieldOwner("test")))
}
