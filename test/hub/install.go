package hub

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"reflect"
	"sync"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"github.com/go-logr/logr/testr"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/kustomize/kyaml/openapi"

	"slipway.dev/slipway/controller"
	"slipway.dev/slipway/internal/hub/install"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/test/fixture"
)

// Namespace is slipway's.
const Namespace = "slipway"

// TektonCRDs returns the folder of Tekton's own.
func TektonCRDs(t testing.TB) string {
	return Module(t, "github.com/tektoncd/pipeline", "config/300-crds")
}

// AddCRDs installs the CRDs in these files and folders, and waits until they are served.
func (h *Hub) AddCRDs(t testing.TB, paths ...string) {
	t.Helper()
	_, err := envtest.InstallCRDs(h.Config, envtest.CRDInstallOptions{Paths: paths, ErrorIfPathMissing: true, MaxTime: time.Minute})
	fixture.Must(t, err)
}

// Install applies what `slipway install` prints with these components, but for the Tekton objects, which nothing here would run.
func (h *Hub) Install(t testing.TB, components ...string) {
	t.Helper()
	h.AddCRDs(t, fixture.Root(t, "kustomize/crds"))
	openapi.Schema() // kustomize would load it on first use, while another test renders
	manifests, err := install.Manifests(install.Options{Image: "slipway", Namespace: Namespace, Replicas: 1, Components: components})
	fixture.Must(t, err)
	for _, o := range fixture.Objects(t, string(manifests)) {
		if o.Kind().Group != "tekton.dev" && o.Kind().Name != "CustomResourceDefinition" {
			h.Apply(t, o)
		}
	}
}

// Apply makes an object be so, with its status if it has one.
func (h *Hub) Apply(t testing.TB, o object.Object) {
	t.Helper()
	u := (&unstructured.Unstructured{Object: o}).DeepCopy()
	h.addNamespace(t, o.Namespace())
	fixture.Must(t, h.Client.Apply(t.Context(), client.ApplyConfigurationFromUnstructured(u), client.FieldOwner("test"), client.ForceOwnership))
	// Where there is no status subresource, that has done it.
	if status, has := o["status"]; has && !reflect.DeepEqual(u.Object["status"], status) {
		// The controller may be writing too.
		Eventually(t, func() error {
			err := h.Client.Get(t.Context(), client.ObjectKeyFromObject(u), u)
			u.Object["status"] = status
			return errors.Join(err, h.Client.Status().Update(t.Context(), u, client.FieldValidation("Strict")))
		})
	}
}

// Applyf applies each object of the formatted YAML.
func (h *Hub) Applyf(t testing.TB, format string, args ...any) {
	t.Helper()
	for _, o := range fixture.Objects(t, fmt.Sprintf(format, args...)) {
		h.Apply(t, o)
	}
}

// As returns the access of a ServiceAccount in slipway's namespace.
func (h *Hub) As(account string) *rest.Config {
	config := rest.CopyConfig(h.Config)
	config.Impersonate.UserName = "system:serviceaccount:" + Namespace + ":" + account
	return config
}

// Controller is a running controller.
type Controller struct {
	// Hooks and Metrics are URLs.
	Hooks, Metrics string
	// Stop waits for its end.
	Stop func()
}

// RunController runs the controller under its shipped RBAC until the test ends. TEST_LOG=1 shows its log.
func (h *Hub) RunController(t testing.TB, change ...func(*controller.Options)) Controller {
	t.Helper()
	o := controller.Options{
		Namespace: Namespace, WebhookAddress: freeAddress(t), MetricsAddress: freeAddress(t), ProbeAddress: "0",
		LeaderElection: true, Logger: logr.Discard(), Getenv: func(string) string { return "" },
	}
	if os.Getenv("TEST_LOG") != "" {
		o.Logger = testr.NewWithInterface(t, testr.Options{})
	}
	for _, apply := range change {
		apply(&o)
	}
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := controller.Run(ctx, h.As("slipway-controller"), o); err != nil && ctx.Err() == nil {
			t.Errorf("the controller ended: %v", err)
		}
	}()
	stop := func() { cancel(); <-done }
	t.Cleanup(stop)
	return Controller{Hooks: "http://" + o.WebhookAddress + "/hooks/", Metrics: "http://" + o.MetricsAddress + "/metrics", Stop: stop}
}

func freeAddress(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	fixture.Must(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

// Eventually waits until check has no complaint. It is patient, as no test asserts speed.
func Eventually(t testing.TB, check func() error) {
	t.Helper()
	for deadline := time.Now().Add(90 * time.Second); ; time.Sleep(25 * time.Millisecond) {
		err := check()
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			t.Fatal(err)
		}
	}
}

// RunTogether runs subtests on a hub all at once, and waits for them. It is for tests that mostly wait, of which
// t.Parallel would run only as many as there are cores.
func (h *Hub) RunTogether(t *testing.T, tests map[string]func(*testing.T, *Hub)) {
	var group sync.WaitGroup
	for name, test := range tests {
		group.Go(func() { t.Run(name, func(t *testing.T) { test(t, h) }) })
	}
	group.Wait()
}
