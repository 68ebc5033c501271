// Package hubcrds keeps a copy of the hub's CRDs in a ConfigMap. Runs mount it, and so need no access to the API server.
package hubcrds

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	"golang.org/x/sync/semaphore"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/wait"
	applycorev1 "k8s.io/client-go/applyconfigurations/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/object"
	crds "slipway.dev/slipway/internal/object/schema"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/run/fleet"
)

const (
	name = "slipway-hub-crds"
	// annotationCopied has a hash of the CRDs' UIDs and generations.
	annotationCopied = v1alpha1.Group + "/copied"
	// room is in bytes. A ConfigMap holds 1 MiB.
	room = 900_000
)

// Copy is the ConfigMap.
type Copy struct {
	reader client.Reader
	writer client.Writer
	key    client.ObjectKey
	log    logr.Logger

	writing *semaphore.Weighted
	changed atomic.Pointer[time.Time]
}

// New returns the Copy in a namespace.
func New(mgr manager.Manager, namespace string) *Copy {
	return &Copy{
		reader: mgr.GetAPIReader(), writer: mgr.GetClient(), key: client.ObjectKey{Namespace: namespace, Name: name},
		log: mgr.GetLogger(), writing: semaphore.NewWeighted(1),
	}
}

// Start refreshes the copy every minute, for runs that are started by hand. It implements manager.Runnable.
func (c *Copy) Start(ctx context.Context) error {
	wait.UntilWithContext(ctx, func(ctx context.Context) { c.Refresh(ctx, 10*time.Minute) }, time.Minute)
	return nil
}

// ChangedAfter reports whether this process has replaced the copy since a time.
func (c *Copy) ChangedAfter(t time.Time) bool {
	changed := c.changed.Load()
	return changed != nil && changed.After(t)
}

// Refresh brings the copy up to date. It only logs a failure, because a run can do without: it lists the kinds that it
// could not check.
func (c *Copy) Refresh(ctx context.Context, timeout time.Duration) {
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	if err := c.refresh(limited); err != nil && ctx.Err() == nil {
		c.log.Error(err, "Could not copy the hub's CRDs")
	}
}

func (c *Copy) refresh(ctx context.Context) error {
	if err := c.writing.Acquire(ctx, 1); err != nil {
		return err
	}
	defer c.writing.Release(1)
	var old metav1.PartialObjectMetadata
	old.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("ConfigMap"))
	if err := c.reader.Get(ctx, c.key, &old); client.IgnoreNotFound(err) != nil {
		return err
	}
	// A copy that can no longer be kept up to date is emptied: it might refuse what the hub accepts.
	version, err := c.version(ctx)
	forbidden := apierrors.IsForbidden(err)
	if err != nil && !forbidden || version == old.Annotations[annotationCopied] {
		return err
	}
	hub := crds.Hub{}
	if !forbidden {
		if hub, err = c.read(ctx); err != nil {
			return err
		}
	}
	copied := applycorev1.ConfigMap(name, c.key.Namespace).
		WithAnnotations(map[string]string{annotationCopied: version}).WithBinaryData(fit(hub))
	if err := c.writer.Apply(ctx, copied, client.FieldOwner("slipway-controller"), client.ForceOwnership); err != nil {
		return err
	}
	if old.UID != "" {
		c.changed.Store(new(time.Now()))
	}
	return nil
}

func listKind() schema.GroupVersionKind {
	return schema.GroupVersionKind{Group: object.CRD.Group, Version: "v1", Kind: object.CRD.Name + "List"}
}

// version returns a hash that changes with any CRD.
func (c *Copy) version(ctx context.Context) (string, error) {
	var list metav1.PartialObjectMetadataList
	list.SetGroupVersionKind(listKind())
	if err := c.reader.List(ctx, &list); err != nil {
		return "", err
	}
	var all []byte
	for _, crd := range list.Items {
		all = fmt.Appendln(all, crd.UID, crd.Generation)
	}
	return fleet.ShortHash(all), nil
}

// read lists in small pages, because one CRD can take megabytes.
func (c *Copy) read(ctx context.Context) (crds.Hub, error) {
	hub := crds.Hub{}
	for next := ""; ; {
		var page unstructured.UnstructuredList
		page.SetGroupVersionKind(listKind())
		if err := c.reader.List(ctx, &page, client.Limit(10), client.Continue(next)); err != nil {
			return nil, err
		}
		for _, crd := range page.Items {
			if object.Object(crd.Object).String("spec", "group") != v1alpha1.Group { // a run knows slipway's own kinds
				hub.Add(crd.Object)
			}
		}
		if next = page.GetContinue(); next == "" {
			return hub, nil
		}
	}
}

// fit returns the CRDs for which a ConfigMap has room: those of the providers, then the smallest.
func fit(hub crds.Hub) crds.Hub {
	rank := func(key string) int {
		kind, group, _ := strings.Cut(key, ".")
		if providers.Lookup(object.Kind{Group: group, Name: kind}).Group != "" {
			return 0
		}
		return 1
	}
	order := func(a, b string) int {
		return cmp.Or(rank(a)-rank(b), len(hub[a])-len(hub[b]), strings.Compare(a, b))
	}
	fitting, left := crds.Hub{}, room
	for _, key := range slices.SortedFunc(maps.Keys(hub), order) {
		if size := len(key) + len(hub[key]); size <= left && len(validation.IsConfigMapKey(key)) == 0 {
			fitting[key], left = hub[key], left-size
		}
	}
	return fitting
}
