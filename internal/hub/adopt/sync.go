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

// fieldManager is Argo CD's. Under it, a dry run also shows the fields that an earlier Application set and the branch does not.
const fieldManager = "argocd-controller"

// firstSync returns what applying each published object would do.
func (s *survey) firstSync(ctx context.Context) []Item {
	items := make([][]Item, len(s.folders))
	var group errgroup.Group
	group.SetLimit(16)
	for i, f := range s.folders {
		group.Go(func() error {
			items[i] = s.syncFolder(ctx, f)
			return nil
		})
	}
	_ = group.Wait() // none fails
	return slices.Concat(items...)
}

func (s *survey) syncFolder(ctx context.Context, f *folder) []Item {
	// A value of one object may turn up in another, or in what the hub says of it. Few folders have anything to show.
	known := sync.OnceValue(func() secret.Known {
		known := secret.Known{}
		for _, o := range f.objects {
			known.AddFrom(object.Set{o, essence(s.live[s.hub.identify(o)], s.argo.labelKey)})
		}
		return known
	})
	var items []Item
	for _, target := range f.objects {
		id := s.hub.identify(target)
		if s.folderOf(id) == "" || s.unlisted[id.Kind] || ctx.Err() != nil {
			continue
		}
		if item := s.syncObject(ctx, id, target, known); item.Problem == Refused || item.Problem != "" && !s.ignored(id) {
			item.Object, item.Folder = id.String(), f.path
			items = append(items, item)
		}
	}
	return items
}

// syncObject returns the zero Item where nothing would change.
func (s *survey) syncObject(ctx context.Context, id object.ID, target object.Object, known func() secret.Known) Item {
	live := s.live[id]
	switch {
	case !s.hub.serves(id.Kind, target.Version()):
		return Item{Problem: Refused, Message: fmt.Sprintf("the hub does not serve %s in %s", id.Kind.Name, target.APIVersion()), Fix: "install its CRD, or correct the source"}
	case s.hub.apis[id.Kind].namespaced && id.Namespace == "":
		return Item{Problem: Refused, Message: "has no namespace, and slipway's Applications give none", Fix: "set `namespace` in the folder's kustomization"}
	case argocd.HookAnnotation(target) != "":
		return Item{Problem: Created, Message: "is a hook, which the first sync runs again", Fix: "remove it from the source, or accept that with --ignore"}
	case live == nil:
		return Item{Problem: Created, Message: "is not on the hub", Fix: "check its name and namespace; hold it back until after the handover, or accept it with --ignore"}
	case replaces(target) || replaces(live) && guardOf(target, "Delete") == "":
		return Item{Problem: Changed, Message: "has the sync option Replace=true, so every sync replaces it whole", Fix: "remove the option, from the live object too, or accept that with --ignore"}
	}
	after, err := s.dryRun(ctx, id, target, live)
	if err != nil {
		return s.refusal(id, err, known())
	}
	fields := changedFields(essence(live, s.argo.labelKey), essence(after, s.argo.labelKey), known)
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
func (s *survey) dryRun(ctx context.Context, id object.ID, target, live object.Object) (object.Object, error) {
	patch, err := respecting(ctx, s.argo.differences, id, target, live)
	if err != nil {
		return nil, err
	}
	resource, dry := s.hub.resource(id.Kind, target.Version()).Namespace(id.Namespace), []string{metav1.DryRunAll}
	for attempt := 1; ; attempt++ {
		applied, err := resource.Patch(ctx, id.Name, types.ApplyPatchType, patch, metav1.PatchOptions{DryRun: dry, FieldManager: fieldManager, Force: new(true)})
		if err != nil {
			return nil, err
		}
		migrated, err := afterMigration(applied, target)
		if err != nil {
			return nil, err
		}
		if len(changedPaths(essence(applied.Object, ""), essence(migrated, ""))) == 0 {
			return applied.Object, nil
		}
		// The hub puts back what is only a default, and may refuse to let the rest go.
		updated, err := resource.Update(ctx, &unstructured.Unstructured{Object: migrated}, metav1.UpdateOptions{DryRun: dry, FieldManager: fieldManager})
		if err == nil {
			return updated.Object, nil
		}
		if !apierrors.IsConflict(err) || attempt == 3 {
			return nil, err
		}
	}
}

// refusal tells the hub's verdict on an object from a dry run that could not be made.
func (s *survey) refusal(id object.ID, err error, known secret.Known) Item {
	text := known.Cut(err.Error())
	unauthorized := apierrors.IsForbidden(err) && strings.Contains(text, `" cannot `)
	refused := apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) || apierrors.IsForbidden(err) || apierrors.IsRequestEntityTooLargeError(err) ||
		strings.Contains(text, "denied the request") || strings.Contains(text, "failed to create typed patch object")
	if id.Kind == object.Secret || secret.Suspect(text) {
		// It may quote a value in a form that cannot be recognised.
		text = withoutValues(err)
	}
	switch {
	case unauthorized:
		s.hub.miss("patch and update "+s.hub.plural(id.Kind)+", which a dry run takes", err)
	case !refused || strings.Contains(text, "does not support dry run"):
		s.hub.miss("try a sync of "+s.hub.plural(id.Kind), errors.New(text))
	default:
		return Item{Problem: Refused, Message: fmt.Sprintf("%.600s", text), Fix: "make the source say what the hub has, and publish"}
	}
	return Item{}
}

// withoutValues returns only an error's reason and fields.
func withoutValues(err error) string {
	parts := []string{"the hub's words are left out, as they may quote a secret"}
	if status, ok := errors.AsType[*apierrors.StatusError](err); ok && status.ErrStatus.Details != nil {
		for _, cause := range status.ErrStatus.Details.Causes {
			parts = append(parts, fmt.Sprintf("%s: %s", cause.Field, cause.Type))
		}
	}
	return strings.Join(parts, "; ")
}
