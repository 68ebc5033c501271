// Package hub starts a real kube-apiserver and etcd for tests.
package hub

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-logr/logr"
	tekton "github.com/tektoncd/pipeline/pkg/apis/pipeline/v1"
	apiextensions "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	builtin "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/test/fixture"
)

// Hub is an API server with no controllers and no nodes.
type Hub struct {
	Env    *envtest.Environment
	Config *rest.Config
	// Client is an administrator's.
	Client client.Client
}

// Start starts a hub for one test, with the CRDs in these files and folders. Where a Shared one will do, use that.
// Under -short it skips the test. Otherwise the test fails if the servers' programs are missing.
func Start(t testing.TB, crds ...string) *Hub {
	t.Helper()
	fixture.SkipIfShort(t, "an API server")
	env := startServers(t, t.TempDir())
	t.Cleanup(func() { fixture.Must(t, env.Stop()) })
	h := connect(t, env)
	h.AddCRDs(t, crds...)
	return h
}

// startServers starts etcd and kube-apiserver, which keeps its certificates in a folder so that a restart finds them.
func startServers(t testing.TB, certificates string) *envtest.Environment {
	t.Helper()
	discardLogs()
	env := &envtest.Environment{
		BinaryAssetsDirectory: cmp.Or(os.Getenv("KUBEBUILDER_ASSETS"), fixture.Root(t, "bin/tools/kube")),
		UseExistingCluster:    new(false),
		// Several may start at once on few cores.
		ControlPlaneStartTimeout: 3 * time.Minute, ControlPlaneStopTimeout: time.Minute,
	}
	server := env.ControlPlane.GetAPIServer()
	server.CertDir = certificates
	// Without these, stopping it waits a minute for the open watches.
	server.Configure().Set("shutdown-watch-termination-grace-period", "1s").Set("shutdown-send-retry-after", "true")
	if _, err := env.Start(); err != nil {
		t.Fatalf("starting kube-apiserver and etcd, which `make test` provides: %v", err)
	}
	return env
}

// discardLogs sets the libraries' loggers only once, since that is not safe while another test's clients log.
var discardLogs = sync.OnceFunc(func() {
	log.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
})

func connect(t testing.TB, env *envtest.Environment) *Hub {
	t.Helper()
	scheme := runtime.NewScheme()
	fixture.Must(t, errors.Join(builtin.AddToScheme(scheme), apiextensions.AddToScheme(scheme),
		v1alpha1.AddToScheme(scheme), tekton.AddToScheme(scheme)))
	c, err := client.New(env.Config, client.Options{Scheme: scheme})
	fixture.Must(t, err)
	return &Hub{env, env.Config, c}
}

// StopAPIServer ends the process of kube-apiserver. etcd stays up.
func (h *Hub) StopAPIServer(t testing.TB) {
	t.Helper()
	fixture.Must(t, h.Env.ControlPlane.APIServer.Stop())
}

// StartAPIServer starts a stopped one again, with the same address, certificates and etcd, and waits until it is healthy.
func (h *Hub) StartAPIServer(t testing.TB) {
	t.Helper()
	fixture.Must(t, h.Env.ControlPlane.APIServer.Start())
}

// Kubeconfig writes an administrator's kubeconfig, and returns its path.
func (h *Hub) Kubeconfig(t testing.TB) string {
	t.Helper()
	return filepath.Join(fixture.Files{"kubeconfig": string(h.Env.KubeConfig)}.Dir(t), "kubeconfig")
}

// Create makes an object, refusing unknown fields, and its namespace first if need be.
func (h *Hub) Create(t testing.TB, o object.Object, options ...client.CreateOption) error {
	t.Helper()
	h.addNamespace(t, o.Namespace())
	u := (&unstructured.Unstructured{Object: o}).DeepCopy()
	return h.Client.Create(t.Context(), u, append(options, client.FieldValidation("Strict"))...)
}

func (h *Hub) addNamespace(t testing.TB, name string) {
	t.Helper()
	if name != "" {
		namespace := object.New(object.ID{Kind: object.Namespace, Name: name}, "v1")
		fixture.Must(t, client.IgnoreAlreadyExists(h.Client.Create(t.Context(), &unstructured.Unstructured{Object: namespace})))
	}
}

// Module returns a path in a Go module that the project requires, which is where their CRDs are.
func Module(t testing.TB, module, path string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "go", "list", "-m", "-f", "{{.Dir}}", module).Output()
	dir := strings.TrimSpace(string(out))
	if err != nil || dir == "" {
		t.Fatalf("finding the module %s, which `go mod download` fetches: %v", module, err)
	}
	return filepath.Join(dir, path)
}
