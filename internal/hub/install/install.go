// Package install builds the manifests that put slipway on a hub.
package install

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"slipway.dev/slipway"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// Options are the settings that differ between hubs.
type Options struct {
	Image, Namespace string
	Replicas         int64
	// Components are folders of kustomize/components.
	Components []string
	// Argo CD's objects are omitted if Argo.Repo is empty.
	Argo Argo
}

// MigrationAccount is the ServiceAccount that the component migration adds, for the runs of a Migration.
const MigrationAccount = "slipway-migration"

// Components returns the names of the opt-in parts.
func Components() (names []string) {
	entries, _ := fs.ReadDir(slipway.Manifests(), "kustomize/components") // it is embedded
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// HealthPatch returns Argo CD's health checks, as a patch of argocd-cm or of OpenShift GitOps' ArgoCD object.
func HealthPatch(openShift bool) ([]byte, error) {
	file := "argocd-cm.yaml"
	if openShift {
		file = "openshift-gitops.yaml"
	}
	return fs.ReadFile(slipway.Manifests(), "kustomize/argocd/health/"+file)
}

// Manifests builds kustomize/ under an overlay with the options.
func Manifests(o Options) ([]byte, error) {
	if _, err := name.ParseReference(o.Image); err != nil {
		return nil, exit.Usagef("--image %q is not the name of an image", o.Image)
	}
	hub := types.Kustomization{
		Resources: []string{"../../kustomize"}, Namespace: o.Namespace,
		Images:   []types.Image{{Name: "slipway", NewName: o.Image}},
		Replicas: []types.Replica{{Name: "slipway-controller", Count: o.Replicas}},
	}
	for _, component := range slices.Compact(slices.Sorted(slices.Values(o.Components))) {
		if !slices.Contains(Components(), component) {
			return nil, exit.Usagef("there is no component %q, but %s", component, strings.Join(Components(), ", "))
		}
		hub.Components = append(hub.Components, "../../kustomize/components/"+component)
	}
	all := types.Kustomization{Resources: []string{"hub"}}
	if o.Argo.Repo != "" {
		all.Resources = append(all.Resources, "argocd")
	}
	return build(map[string]types.Kustomization{"overlay": all, "overlay/hub": hub, "overlay/argocd": o.Argo.overlay()})
}

// Objects returns the manifests as objects.
func Objects(o Options) (object.Set, error) {
	manifests, err := Manifests(o)
	if err != nil {
		return nil, err
	}
	var objects object.Set
	for doc := range bytes.SplitSeq(manifests, []byte("\n---\n")) {
		objects = append(objects, object.Parse(doc))
	}
	return objects, nil
}

func build(overlays map[string]types.Kustomization) ([]byte, error) {
	files := filesys.MakeFsInMemory()
	err := fs.WalkDir(slipway.Manifests(), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(slipway.Manifests(), path)
		if err != nil {
			return err
		}
		return files.WriteFile("/"+path, data)
	})
	for dir, k := range overlays {
		if err == nil {
			err = files.WriteFile("/"+dir+"/kustomization.yaml", yamltext.ToJSON(k))
		}
	}
	if err != nil {
		return nil, err
	}
	options := krusty.MakeDefaultOptions()
	options.Reorder = krusty.ReorderOptionLegacy // the Namespace and the CRDs first
	built, err := krusty.MakeKustomizer(options).Run(files, "/overlay")
	if err != nil {
		return nil, fmt.Errorf("building the manifests: %w", err)
	}
	return built.AsYaml()
}

// ReplicasFor returns 3 for a hub whose control plane is itself highly available, and else 1.
func ReplicasFor(ctx context.Context, hub client.Reader, controlPlane labels.Selector) (int64, error) {
	var nodes metav1.PartialObjectMetadataList
	nodes.SetGroupVersionKind(schema.GroupVersionKind{Version: "v1", Kind: "NodeList"})
	if err := hub.List(ctx, &nodes, client.MatchingLabelsSelector{Selector: controlPlane}); err != nil {
		return 0, err
	}
	if len(nodes.Items) >= 3 {
		return 3, nil
	}
	return 1, nil
}
