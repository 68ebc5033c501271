package hub

import (
	"context"
	"fmt"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/cluster-api/controllers/crdmigrator"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/capi"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/run/step"
	"slipway.dev/slipway/internal/text/english"
)

// Storage has upstream's migrator rewrite each CRD's objects, trim its storedVersions once all are rewritten, and clean out
// the managed fields of versions that are not served. It leaves a CRD to another migrator that is at work on it.
func (h *Hub) Storage(ctx context.Context, apply bool) (step.Outcome, error) {
	ours, err := h.storable(ctx)
	if err != nil {
		return step.Outcome{}, err
	}
	others, err := h.otherMigrators(ctx)
	if err != nil {
		return step.Outcome{}, err
	}
	var mine []crd
	var stale, watched []string
	for _, c := range ours {
		switch other := others.of(c); {
		case other == "":
			mine = append(mine, c)
			if !c.migrated() {
				stale = append(stale, c.Spec.Names.Plural)
			}
		case !c.migrated():
			watched = append(watched, fmt.Sprintf("%s (%s)", c.Spec.Names.Plural, other))
		}
	}
	if !apply {
		return step.Planned("would rewrite the objects of %s, and leave %d to another migrator",
			english.Count(len(stale), "CRD"), len(watched)), nil
	}
	if err := h.migrate(ctx, mine); err != nil {
		return step.Outcome{}, err
	}
	if len(watched) > 0 {
		return step.Waiting("another migrator has yet to finish %s", english.List(watched)), nil
	}
	return step.Done("all %d CRDs store %s alone; this run rewrote the objects of %d", len(ours), capi.Version, len(stale)), nil
}

// storable returns Cluster API's CRDs. It does not change their storage version, which their installer would revert.
func (h *Hub) storable(ctx context.Context) ([]crd, error) {
	all, err := h.crds(ctx, "."+capi.Group)
	if err != nil {
		return nil, err
	}
	ours, err := own(all)
	for _, c := range ours {
		if version := c.storage().Name; version != capi.Version {
			return nil, exit.Usagef("the storage version of %s is %s: have its installer make it %s", c.Name, version, capi.Version)
		}
	}
	return ours, err
}

func (h *Hub) migrate(ctx context.Context, crds []crd) error {
	if len(crds) == 0 {
		return nil
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	migrator, err := h.newMigrator(ctx, crds)
	if err != nil {
		return err
	}
	for _, c := range crds {
		if _, err := migrator.Reconcile(ctx, reconcile.Request{NamespacedName: client.ObjectKey{Name: c.Name}}); err != nil {
			return err
		}
		if err := h.client.Get(ctx, client.ObjectKey{Name: c.Name}, c.CustomResourceDefinition); err != nil {
			return err
		} else if !c.migrated() {
			return fmt.Errorf("%s has changed meanwhile, and stores %v", c.Name, c.Status.StoredVersions)
		}
		h.logf("%s stores %s alone", c.Name, capi.Version)
	}
	return nil
}

func (h *Hub) newMigrator(ctx context.Context, crds []crd) (*crdmigrator.CRDMigrator, error) {
	migrator := &crdmigrator.CRDMigrator{Client: newGuard(h.client),
		APIReader: h.client, Config: map[client.Object]crdmigrator.ByObjectConfig{}}
	for _, c := range crds {
		// A write to the status cannot change the spec, and calls no admission webhook.
		sub := c.storage().Subresources
		migrator.Config[&unstructured.Unstructured{Object: object.New(object.ID{Kind: c.kind()}, capi.Version)}] =
			crdmigrator.ByObjectConfig{UseStatusForStorageVersionMigration: sub != nil && sub.Status != nil}
	}
	// Only a manager can set the migrator up. This one is never started.
	idle, err := manager.New(h.access,
		manager.Options{Scheme: h.client.Scheme(), Logger: logr.Discard(), Metrics: server.Options{BindAddress: "0"}})
	if err != nil {
		return nil, err
	}
	return migrator, migrator.SetupWithManager(ctx, idle, controller.Options{SkipNameValidation: new(true)})
}
