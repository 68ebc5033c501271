package migration

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/settled"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/provider/capi"
	"slipway.dev/slipway/internal/text/english"
)

// wait detects the merge from the rendered branch, so a squash or a manual migration counts too.
func (r *reconciler) wait(ctx context.Context, m *v1alpha1.Migration, f *v1alpha1.Fleet) error {
	folders, blocker, err := r.foldersOf(ctx, m, f)
	if err != nil {
		return err
	}
	all, err := r.hub.FleetClusters.All()
	if err != nil {
		return err
	}
	clusters := map[string]*view.FleetCluster{}
	for _, fc := range all {
		clusters[fc.Metadata.Name] = fc
	}
	if blocker == "" {
		synced, err := r.syncedAt(f.Status.RenderedCommit)
		if err != nil {
			return err
		}
		blocker = waitsFor(folders, clusters, synced)
	}
	if blocker != "" {
		set(m, metav1.ConditionUnknown, v1alpha1.ReasonWaiting, blocker)
	} else {
		set(m, metav1.ConditionTrue, v1alpha1.ReasonDone, "v1beta2 is published, the hub has applied it, and no rollout is under way")
	}
	return nil
}

// syncedAt returns a test of whether a folder with no FleetCluster is applied at a rendered commit. With no Argo CD, nothing
// can show that, and all pass.
func (r *reconciler) syncedAt(commit string) (func(app string) bool, error) {
	all, err := r.hub.Applications.All()
	synced, tracked := map[string]bool{}, r.hub.HasArgoCD()
	for _, a := range all {
		synced[a.Name] = a.Synced && a.Revision == commit
	}
	return func(app string) bool { return synced[app] || !tracked }, err
}

// applied reports whether a FleetCluster's status is of a folder's published output, and says that the hub has it.
func applied(f folder, fc *view.FleetCluster) bool {
	return fc != nil && fc.Spec.Digest == f.digest && len(capi.DeclaredOld(fc.Spec)) == 0 &&
		settled.Current(fc.Metadata.Generation, fc.Status.ObservedGeneration) && settled.CheckApplied(fc.Status) == nil
}

// waitsFor describes the earliest thing that has yet to happen, or returns "" if there is none.
func waitsFor(folders []folder, clusters map[string]*view.FleetCluster, synced func(app string) bool) string {
	var unmerged, behind, unsynced, rolling []string
	for _, f := range folders {
		switch fc := clusters[f.app]; {
		case !f.clusterAPI:
		case f.behind:
			behind = append(behind, f.app)
		case f.old:
			unmerged = append(unmerged, f.path)
		case f.hasCluster && !applied(f, fc), !f.hasCluster && !synced(f.app):
			unsynced = append(unsynced, f.app)
		case f.hasCluster && settled.CheckRollouts(fc.Metadata.Generation, fc.Status) != nil:
			rolling = append(rolling, f.app)
		}
	}
	switch {
	case len(unmerged) > 0:
		return "for the merge: the rendered branch has v1beta1 in " + english.List(unmerged)
	case len(behind) > 0:
		return "for the Fleet's rollout to reach " + english.List(behind)
	case len(unsynced) > 0:
		return "for the sync of " + english.List(unsynced)
	case len(rolling) > 0:
		return "for the rollouts to end in " + english.List(rolling)
	default:
		return ""
	}
}
