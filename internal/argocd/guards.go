package argocd

import (
	"slices"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/providers"
)

// Argo CD's annotations, and the text that makes it skip a file.
const (
	SyncOptions = "argocd.argoproj.io/sync-options"
	SyncWave    = "argocd.argoproj.io/sync-wave"
	Hook        = "argocd.argoproj.io/hook"
	SkipMarker  = "+argocd:skip-file-rendering"
)

const helmHook = "helm.sh/hook"

// Guard keeps Argo CD from deleting a cluster, or what its teardown needs, without a person's confirmation.
func Guard(objects *object.Index) {
	vital, needed, named := providers.Vital(objects.All), credentials(objects), clusterNames(objects.All)
	for _, o := range objects.All {
		switch id := o.ID(); {
		case id.Kind.IsNamespace() && !named[id.Name]:
			// It may hold other clusters, and deleting a namespace takes its content whatever that says.
			addGuard(o, "false")
		case id.Kind.IsNamespace() || vital[id] || needed[id]:
			addGuard(o, "confirm")
		}
	}
}

func clusterNames(objects object.Set) map[string]bool {
	names := map[string]bool{}
	for _, o := range providers.Clusters(objects) {
		names[o.Name()] = true
	}
	return names
}

// credentials returns the Secrets that the clusters refer to, what the vital objects need in order to be deleted,
// and the objects that produce either. A cluster may keep such references in its parts.
func credentials(objects *object.Index) map[object.ID]bool {
	wanted := map[object.ID]bool{}
	for _, cluster := range providers.Clusters(objects.All) {
		refs := cluster.SecretRefs()
		for _, part := range providers.Parts(cluster) {
			refs = append(refs, objects.Find(part).SecretRefs()...)
		}
		for _, ref := range refs {
			wanted[ref.To] = true
		}
	}
	for _, o := range objects.All {
		for _, id := range providers.Needs(o) {
			wanted[id] = true
		}
	}
	found := map[object.ID]bool{}
	for _, o := range objects.All {
		if secret, _ := o.Provides(); wanted[secret] || wanted[o.ID()] {
			found[o.ID()] = true
		}
	}
	return found
}

// Options returns an object's sync options.
func Options(o object.Object) []string {
	text, _ := o.Annotation(SyncOptions)
	var options []string
	for option := range strings.SplitSeq(text, ",") {
		option = strings.TrimSpace(option)
		if option != "" {
			options = append(options, option)
		}
	}
	return options
}

// HookAnnotation returns the annotation that makes an object a hook, or "". Argo CD takes Helm's hooks for its own,
// and by default deletes a hook and makes it again at every sync, whatever its guards.
func HookAnnotation(o object.Object) string {
	if hook, set := o.Annotation(Hook); set {
		if hook == "Skip" {
			return ""
		}
		return Hook
	}
	if hook, set := o.Annotation(helmHook); set && hook != "crd-install" {
		return helmHook
	}
	return ""
}

// addGuard merges with the user's options. Of two settings for Prune or Delete, the stricter stands.
func addGuard(o object.Object, level string) {
	options := Options(o)
	for _, action := range []string{"Prune=", "Delete="} {
		want := action + level
		if slices.Contains(options, action+"false") {
			want = action + "false"
		}
		options = slices.DeleteFunc(options, func(option string) bool { return option != want && strings.HasPrefix(option, action) })
		if !slices.Contains(options, want) {
			options = append(options, want)
		}
	}
	o.Set(strings.Join(options, ","), "metadata", "annotations", SyncOptions)
}
