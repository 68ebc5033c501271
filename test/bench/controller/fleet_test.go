package controller_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"text/template"

	"golang.org/x/sync/errgroup"
	apiextensions "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/yaml"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/gitserver"
	"slipway.dev/slipway/test/gittest"
	"slipway.dev/slipway/test/hub"
)

const fleetName = "fleet"

// fleet is a hub with clusters.
type fleet struct {
	b         *testing.B
	hub       *hub.Hub
	templates *template.Template
	clusters  []cluster
}

// newHub also returns the folder of the platforms' CRDs.
func newHub(b *testing.B) (*fleet, string) {
	templates, err := template.New("").Funcs(template.FuncMap{
		"words": strings.Fields, "filler": func(n int) string { return strings.Repeat("x", n) },
	}).ParseGlob("testdata/*.yaml")
	fixture.Must(b, err)
	crds := hub.SmallCRDs(b)
	f := &fleet{b: b, hub: hub.Start(b, crds, hub.TektonCRDs(b)), templates: templates}
	f.hub.Install(b)
	return f, crds
}

func newFleet(b *testing.B, size int) *fleet {
	f, crds := newHub(b)
	for i := range size {
		f.clusters = append(f.clusters, newCluster(i))
	}
	f.createAll(size, func(i int) (string, any) { return f.clusters[i].Shape, f.clusters[i] })
	f.addStatusSubresources(crds)
	f.addFleet()
	return f
}

// addStatusSubresources comes after the objects, each of which was made with its status in one write.
// From now on a change of status leaves the generation alone, as on a real hub.
func (f *fleet) addStatusSubresources(dir string) {
	options := envtest.CRDInstallOptions{Paths: []string{dir}}
	fixture.Must(f.b, envtest.ReadCRDFiles(&options))
	for _, crd := range options.CRDs {
		crd.Spec.Versions[0].Subresources = &apiextensions.CustomResourceSubresources{Status: &apiextensions.CustomResourceSubresourceStatus{}}
	}
	_, err := envtest.InstallCRDs(f.hub.Config, envtest.CRDInstallOptions{CRDs: options.CRDs})
	fixture.Must(f.b, err)
}

// addFleet makes a Fleet to sum the clusters. It is suspended, as nothing here could run a pipeline.
func (f *fleet) addFleet() {
	server, err := gitserver.HTTP(gittest.NewBare(f.b).Dir, gitserver.HTTPOptions{})
	fixture.Must(f.b, err)
	f.b.Cleanup(server.Close)
	fixture.Must(f.b, f.hub.Client.Create(f.b.Context(), &v1alpha1.Fleet{
		ObjectMeta: metav1.ObjectMeta{Namespace: hub.Namespace, Name: fleetName},
		Spec:       v1alpha1.FleetSpec{Source: v1alpha1.FleetSource{URL: v1alpha1.GitURL(server.URL)}, Suspend: true},
	}))
}

// addUnrelated puts n Secrets and n Deployments in the clusters' namespaces and in slipway's own.
func (f *fleet) addUnrelated(n int) {
	f.createAll(n, func(i int) (string, any) {
		namespace := f.clusters[i%len(f.clusters)].Name
		if i%10 == 0 {
			namespace = hub.Namespace
		}
		return "unrelated", map[string]string{"Name": fmt.Sprint("unrelated-", i), "Namespace": namespace}
	})
}

func (f *fleet) createAll(n int, item func(int) (template string, data any)) {
	var group errgroup.Group
	group.SetLimit(8 * runtime.NumCPU())
	for i := range n {
		group.Go(func() error { return f.create(item(i)) })
	}
	fixture.Must(f.b, group.Wait())
}

func (f *fleet) create(template string, data any) error {
	objects, err := f.objects(template, data)
	for i, o := range objects {
		if o.GetKind() == "MachineSet" {
			owner := objects[i-1]
			o.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(owner, owner.GroupVersionKind())})
		}
		if err := f.hub.Client.Create(f.b.Context(), o); err != nil {
			return err
		}
	}
	return err
}

func (f *fleet) objects(template string, data any) ([]*unstructured.Unstructured, error) {
	var text strings.Builder
	if err := f.templates.ExecuteTemplate(&text, template+".yaml", data); err != nil {
		return nil, err
	}
	var objects []*unstructured.Unstructured
	for doc := range strings.SplitSeq(text.String(), "\n---\n") {
		o := &unstructured.Unstructured{}
		if err := yaml.Unmarshal([]byte(doc), o); err != nil {
			return nil, fmt.Errorf("%w in\n%s", err, doc)
		}
		objects = append(objects, o)
	}
	return objects, nil
}

// nextChange marks the next running cluster as troubled, and returns the write that makes it so.
func (f *fleet) nextChange() (cluster, func()) {
	i := slices.IndexFunc(f.clusters, func(c cluster) bool { return c.Phase == v1alpha1.PhaseRunning })
	if i < 0 {
		f.b.Fatal("no running cluster is left to change")
	}
	c := &f.clusters[i]
	var kind string
	c.Phase, kind = c.trouble()
	objects, err := f.objects(c.Shape, *c)
	fixture.Must(f.b, err)
	o := objects[slices.IndexFunc(objects, func(o *unstructured.Unstructured) bool { return o.GetKind() == kind })]
	return *c, func() { fixture.Must(f.b, f.hub.Client.Status().Patch(f.b.Context(), o, client.Merge)) }
}
