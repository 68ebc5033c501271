// Package hub holds the steps of a migration that talk to the hub. Each can be run again, and skips what is done.
package hub

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensions "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/capi"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/text/escape"
)

// Hub is an uncached connection to the hub.
type Hub struct {
	client client.Client
	access *rest.Config
	log    io.Writer
}

// Open returns a Hub without making a request. The steps print their details to log.
func Open(access *rest.Config, log io.Writer) (*Hub, error) {
	scheme := runtime.NewScheme()
	if err := errors.Join(apiextensions.AddToScheme(scheme), appsv1.AddToScheme(scheme), corev1.AddToScheme(scheme)); err != nil {
		return nil, err
	}
	access = rest.CopyConfig(access)
	access.WarningHandler = rest.NoWarnings{} // that v1beta1 is deprecated
	c, err := client.New(access, client.Options{Scheme: scheme})
	return &Hub{c, access, log}, err
}

func (h *Hub) logf(format string, args ...any) {
	fmt.Fprintln(h.log, escape.Line(fmt.Sprintf(format, args...)))
}

type crd struct {
	*apiextensions.CustomResourceDefinition
}

func (c crd) kind() object.Kind { return object.Kind{Group: c.Spec.Group, Name: c.Spec.Names.Kind} }

func (c crd) served() (names []string) {
	for _, v := range c.Spec.Versions {
		if v.Served {
			names = append(names, v.Name)
		}
	}
	return names
}

// storage returns the version that new writes are stored at, which every CRD has.
func (c crd) storage() apiextensions.CustomResourceDefinitionVersion {
	return c.Spec.Versions[slices.IndexFunc(c.Spec.Versions, func(v apiextensions.CustomResourceDefinitionVersion) bool {
		return v.Storage
	})]
}

func (c crd) migrated() bool { return slices.Equal(c.Status.StoredVersions, []string{capi.Version}) }

// crds returns the CRDs whose names have a suffix. It lists only names first, because a hub's schemas take many
// megabytes.
func (h *Hub) crds(ctx context.Context, suffix string) (all []crd, err error) {
	var names metav1.PartialObjectMetadataList
	names.SetGroupVersionKind(apiextensions.SchemeGroupVersion.WithKind("CustomResourceDefinitionList"))
	if err := h.client.List(ctx, &names); err != nil {
		return nil, err
	}
	for _, named := range names.Items {
		if strings.HasSuffix(named.Name, suffix) {
			c := crd{&apiextensions.CustomResourceDefinition{}}
			if err := h.client.Get(ctx, client.ObjectKey{Name: named.Name}, c.CustomResourceDefinition); err != nil {
				return nil, err
			}
			all = append(all, c)
		}
	}
	return all, nil
}

// own returns the CRDs of Cluster API's own kinds, and fails unless all serve v1beta2.
func own(all []crd) ([]crd, error) {
	kinds := capi.Kinds()
	ours := slices.DeleteFunc(slices.Clone(all), func(c crd) bool { return !slices.Contains(kinds, c.kind()) })
	if len(ours) == 0 {
		return nil, exit.Usagef("the hub does not serve %s: it has no Cluster API", capi.Version)
	}
	for _, c := range ours {
		if !slices.Contains(c.served(), capi.Version) {
			return nil, exit.Usagef("the hub does not serve %s of %s: upgrade Cluster API to v1.11 or later first", capi.Version, c.Name)
		}
	}
	return ours, nil
}

// each visits a kind's objects, a page at a time.
func (h *Hub) each(ctx context.Context, kind object.Kind, version string, visit func(object.Object)) error {
	for next := ""; ; {
		page := unstructured.UnstructuredList{Object: map[string]any{"apiVersion": kind.Group + "/" + version, "kind": kind.Name + "List"}}
		if err := h.client.List(ctx, &page, client.Limit(250), client.Continue(next)); err != nil {
			return fmt.Errorf("listing %s at %s: %w", kind, version, err)
		}
		for _, item := range page.Items {
			visit(item.Object)
		}
		next = page.GetContinue()
		if next == "" {
			return nil
		}
	}
}

func (h *Hub) get(ctx context.Context, id object.ID, version string) (*unstructured.Unstructured, error) {
	u := &unstructured.Unstructured{Object: object.New(id, version)}
	return u, h.client.Get(ctx, client.ObjectKeyFromObject(u), u)
}
