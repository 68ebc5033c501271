package hub

import (
	"fmt"
	"os"
	"slices"
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apiextensions "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"slipway.dev/slipway/test/fixture"
)

// Shared is an API server that the tests of a package use in turn, since starting one takes seconds of CPU time.
// It starts on first use. A package declares one, and stops it by running its tests through Run:
//
//	var server hub.Shared
//
//	func TestMain(m *testing.M) { os.Exit(server.Run(m)) }
//
// A test that leaves the server stopped, or that must not wait for its turn, calls Start instead.
// If the tests that use it call t.Parallel, their subtests must not, as the waiting tests may hold every slot.
// RunTogether needs no slot.
type Shared struct {
	turn sync.Mutex
	env  *envtest.Environment
	crds []string
	// empty and ready are etcd's revisions before and after crds were installed.
	empty, ready int64
}

// Run runs the tests, stops the server, and returns the exit code.
func (s *Shared) Run(m *testing.M) int {
	code := m.Run()
	if s.env == nil {
		return code
	}
	defer os.RemoveAll(s.env.ControlPlane.APIServer.CertDir)
	if err := s.env.Stop(); err != nil {
		fmt.Fprintln(os.Stderr, "stopping the shared API server:", err)
		return 1
	}
	return code
}

// Use returns the hub with only the CRDs in these files and folders, and with none of the objects that earlier tests
// created. Other callers wait until the test ends. Changes to the server's own objects are not undone.
func (s *Shared) Use(t testing.TB, crds ...string) *Hub {
	t.Helper()
	fixture.SkipIfShort(t, "an API server")
	s.turn.Lock()
	t.Cleanup(s.turn.Unlock)
	if s.env == nil {
		s.start(t)
	}
	if slices.Equal(crds, s.crds) {
		connect(t, s.env).rollBack(t, s.ready)
	} else {
		h := connect(t, s.env)
		s.crds, s.ready = nil, s.empty // in case the CRDs fail to install
		h.rollBack(t, s.empty)
		h.AddCRDs(t, crds...)
		s.crds, s.ready = crds, h.etcdRevision(t)
	}
	return connect(t, s.env) // a client remembers the kinds that it has seen
}

func (s *Shared) start(t testing.TB) {
	t.Helper()
	certificates, err := os.MkdirTemp("", "hub") //nolint:usetesting // the server outlives the test
	fixture.Must(t, err)
	s.env = startServers(t, certificates)
	h := connect(t, s.env)
	// This Service is among the last objects that the server creates for itself.
	Eventually(t, func() error {
		return h.Client.Get(t.Context(), client.ObjectKey{Namespace: "default", Name: "kubernetes"}, &corev1.Service{})
	})
	s.empty = h.etcdRevision(t)
	s.ready = s.empty
}

// rollBack deletes what was created after a revision, and waits until the deleted CRDs are no longer served.
func (h *Hub) rollBack(t testing.TB, revision int64) {
	t.Helper()
	var before, after apiextensions.CustomResourceDefinitionList
	fixture.Must(t, h.Client.List(t.Context(), &before))
	h.deleteKeysAfter(t, revision)
	fixture.Must(t, h.Client.List(t.Context(), &after))
	for _, crd := range before.Items {
		if !slices.ContainsFunc(after.Items, func(kept apiextensions.CustomResourceDefinition) bool { return kept.UID == crd.UID }) {
			h.awaitNotServed(t, crd)
		}
	}
}

func (h *Hub) awaitNotServed(t testing.TB, crd apiextensions.CustomResourceDefinition) {
	t.Helper()
	served, err := discovery.NewDiscoveryClientForConfig(h.Config)
	fixture.Must(t, err)
	for _, version := range crd.Spec.Versions {
		Eventually(t, func() error {
			list, err := served.ServerResourcesForGroupVersion(crd.Spec.Group + "/" + version.Name)
			if apierrors.IsNotFound(err) {
				return nil
			}
			if err == nil && slices.ContainsFunc(list.APIResources, func(r metav1.APIResource) bool { return r.Name == crd.Spec.Names.Plural }) {
				return fmt.Errorf("%s is still served at %s", crd.Name, version.Name)
			}
			return err
		})
	}
}
