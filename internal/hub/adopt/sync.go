package adopt

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"slipway.dev/slipway/internal/argocd"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/secret"
	"slipway.dev/slipway/internal/text/english"
)

// fieldManager is Argo CD's, so a dry run also removes the fields that an earlier Application set and the branch lacks.
const fieldManager = "argocd-controller"

// firstSync returns what applying each published object would do.
func (c *checker) firstSync(ctx context.Context) []Item {
	items := make([][]Item, len(c.folders))
	var group errgroup.Group
	group.SetLimit(16)
	for i, f := range c.folders {
		group.Go(func() error {
			items[i] = c.syncFolder(ctx, f)
			return nil
		})
	}
	_ = group.Wait() // none fails
	return slices.Concat(items...)
}

func (c *checker) syncFolder(ctx context.Context, f *folder) []Item {
	// A secret of one object may appear in another, or in an error. Few folders need this, so it is lazy.
	known := sync.OnceValue(func() secret.Known {
		known := secret.Known{}
		for _, o := range f.objects {
			known.AddFrom(object.Set{o, withoutBookkeeping(c.live[c.hub.identify(o)], c.argo.labelKey)})
		}
		return known
	})
	var items []Item
	for _, target := range f.objects {
		id := c.hub.identify(target)
		if c.folderOf(id) == "" || c.unlisted[id.Kind] || ctx.Err() != nil {
			continue
		}
		item := c.syncObject(ctx, id, target, known)
		if item.Problem == Refused || item.Problem != "" && !c.ignored(id) {
			item.Object, item.Folder = id.String(), f.path
			items = append(items, item)
		}
	}
	return items
}

// syncObject returns what syncing one object would do, or the zero Item if nothing would change.
func (c *checker) syncObject(ctx context.Context, id object.ID, target object.Object, known func() secret.Known) Item {
	live := c.live[id]
	switch {
	case !c.hub.serves(id.Kind, target.Version()):
		return Item{
			Problem: Refused, Message: fmt.Sprintf("the hub does not serve %s in %s", id.Kind.Name, target.APIVersion()),
			Fix: "install its CRD, or correct the source",
		}
	case c.hub.apis[id.Kind].namespaced && id.Namespace == "":
		return Item{
			Problem: Refused, Message: "has no namespace, and slipway's Applications give none",
			Fix: "set `namespace` in the folder's kustomization",
		}
	case argocd.HookAnnotation(target) != "":
		return Item{
			Problem: Created, Message: "is a hook, which the first sync runs again",
			Fix: "remove it from the source, or accept that with --ignore",
		}
	case live == nil:
		return Item{
			Problem: Created, Message: "is not on the hub",
			Fix: "check its name and namespace; hold it back until after the handover, or accept it with --ignore",
		}
	case replaces(target) || replaces(live) && guardOf(target, "Delete") == "":
		return Item{
			Problem: Changed, Message: "has the sync option Replace=true, so every sync replaces it whole",
			Fix: "remove the option, from the live object too, or accept that with --ignore",
		}
	}
	after, err := c.dryRun(ctx, id, target, live)
	if err != nil {
		return c.refusal(id, err, known())
	}
	fields := changedFields(withoutBookkeeping(live, c.argo.labelKey), withoutBookkeeping(after, c.argo.labelKey), known)
	if len(fields) == 0 {
		return Item{}
	}
	return Item{
		Problem: Changed, Message: english.Count(len(fields), "field") + " would change", Fields: fields,
		Fix: "make the source say what the hub has, and publish; or accept the change with --ignore",
	}
}

func replaces(o object.Object) bool { return slices.Contains(argocd.Options(o), "Replace=true") }

// dryRun returns the object as a sync would leave it.
func (c *checker) dryRun(ctx context.Context, id object.ID, target, live object.Object) (object.Object, error) {
	patch, err := keepIgnored(ctx, c.argo.ignoreRules, id, target, live)
	if err != nil {
		return nil, err
	}
	resource := c.hub.resource(id.Kind, target.Version()).Namespace(id.Namespace)
	patchOptions := metav1.PatchOptions{DryRun: []string{metav1.DryRunAll}, FieldManager: fieldManager, Force: new(true)}
	updateOptions := metav1.UpdateOptions{DryRun: []string{metav1.DryRunAll}, FieldManager: fieldManager}
	for attempt := 1; ; attempt++ {
		applied, err := resource.Patch(ctx, id.Name, types.ApplyPatchType, patch, patchOptions)
		if err != nil {
			return nil, err
		}
		migrated, err := afterMigration(applied, target)
		if err != nil {
			return nil, err
		}
		if len(changedPaths(withoutBookkeeping(applied.Object, ""), withoutBookkeeping(migrated, ""))) == 0 {
			return applied.Object, nil
		}
		// The hub restores defaults, and may refuse to remove the other fields.
		updated, err := resource.Update(ctx, &unstructured.Unstructured{Object: migrated}, updateOptions)
		if err == nil {
			return updated.Object, nil
		}
		if !apierrors.IsConflict(err) || attempt == 3 {
			return nil, err
		}
	}
}

// refusal returns an item if err means that the hub rejected the object. Otherwise it records that the dry run could
// not be made, and returns the zero Item.
func (c *checker) refusal(id object.ID, err error, known secret.Known) Item {
	text := known.Cut(err.Error())
	// RBAC and admission errors share a reason, and a webhook's may have none, so only the text distinguishes them.
	unauthorized := apierrors.IsForbidden(err) && strings.Contains(text, `" cannot `)
	refused := apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) || apierrors.IsForbidden(err) ||
		apierrors.IsRequestEntityTooLargeError(err) ||
		strings.Contains(text, "denied the request") || strings.Contains(text, "failed to create typed patch object")
	if id.Kind == object.Secret || secret.Suspect(text) {
		// It may quote a value in a form that cannot be recognised.
		text = withoutValues(err)
	}
	switch {
	case unauthorized:
		c.hub.recordFailure("patch and update "+c.hub.plural(id.Kind)+", which a dry run takes", err)
	case !refused || strings.Contains(text, "does not support dry run"):
		c.hub.recordFailure("try a sync of "+c.hub.plural(id.Kind), errors.New(text))
	default:
		return Item{Problem: Refused, Message: fmt.Sprintf("%.600s", text), Fix: "make the source say what the hub has, and publish"}
	}
	return Item{}
}

// withoutValues returns only an error's reason and fields.
func withoutValues(err error) string {
	parts := []string{"the hub's message is omitted, because it may quote a secret"}
	if status, ok := errors.AsType[*apierrors.StatusError](err); ok && status.ErrStatus.Details != nil {
		for _, cause := range status.ErrStatus.Details.Causes {
			parts = append(parts, fmt.Sprintf("%s: %s", cause.Field, cause.Type))
		}
	}
	return strings.Join(parts, "; ")
}
