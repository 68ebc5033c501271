package adopt

import (
	"fmt"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/argocd"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/providers"
)

// atStake returns the live objects whose deletion would harm a cluster, each with the guard that it needs:
// the published ones that the render guards, and those that it would guard if they were published.
func (s *survey) atStake() map[object.ID]string {
	stake := map[object.ID]string{}
	for id, o := range s.live {
		if p, published := s.published[id]; published {
			if guard := guardOf(p.object, "Delete"); guard != "" {
				stake[id] = guard
			}
		} else if providers.IsCluster(id.Kind) && !s.ignored(id) && o.String("metadata", "deletionTimestamp") == "" {
			stake[id] = "confirm"
		}
	}
	apps := map[*application]bool{}
	for _, id := range sorted(stake) {
		if providers.IsCluster(id.Kind) {
			s.addNeeds(stake, id)
			for _, app := range s.argo.trackers(id, s.live[id]) {
				apps[app] = true
			}
		}
	}
	// A pool is at stake with its cluster, and any vital object with the Application that it shares with one.
	for id, o := range s.live {
		if stake[id] != "" || !providers.IsVital(id.Kind) || providers.IsCluster(id.Kind) || s.ignored(id) {
			continue
		}
		if trackers := s.argo.trackers(id, o); len(trackers) > 0 && providers.IsPool(id.Kind) && stake[providers.ClusterOfPool(o)] != "" ||
			slices.ContainsFunc(trackers, func(app *application) bool { return apps[app] }) {
			stake[id] = "confirm"
		}
	}
	return stake
}

// addNeeds adds a cluster's unpublished Namespace and Secrets, where some Application tracks them.
func (s *survey) addNeeds(stake map[object.ID]string, cluster object.ID) {
	needs := []object.ID{{Kind: object.Namespace, Name: cluster.Namespace}}
	for _, ref := range s.live[cluster].SecretRefs() {
		needs = append(needs, ref.To)
	}
	for _, id := range needs {
		if o := s.live[id]; o != nil && s.folderOf(id) == "" && stake[id] != "false" && len(s.argo.trackers(id, o)) > 0 && !s.ignored(id) {
			stake[id] = "confirm"
			if id.Kind == object.Namespace && id.Name != cluster.Name {
				stake[id] = "false"
			}
		}
	}
}

// guardOf returns "false", "confirm" or "" for Prune or Delete. Argo CD reads the first setting.
func guardOf(o object.Object, action string) string {
	for _, option := range argocd.Options(o) {
		if level, found := strings.CutPrefix(option, action+"="); found {
			if level == "false" || level == "confirm" {
				return level
			}
			break
		}
	}
	return ""
}

func (s *survey) unpublished(atStake map[object.ID]string) []Item {
	var items []Item
	for _, id := range sorted(atStake) {
		if _, published := s.published[id]; !published && providers.IsVital(id.Kind) {
			items = append(items, Item{
				Problem: Unpublished, Object: id.String(), Message: "is in no published folder",
				Fix: "add it to the config repo, mend what `slipway check` finds, and publish; or leave it out with --ignore",
			})
		}
	}
	return items
}

func (s *survey) unguarded(atStake map[object.ID]string) []Item {
	var items []Item
	for _, id := range sorted(atStake) {
		if options, fault := guarded(s.live[id], atStake[id]); fault != "" {
			items = append(items, Item{
				Problem: Unguarded, Object: id.String(), Folder: s.folderOf(id), Message: fault,
				Fix:     "annotate the live object, which is where Argo CD reads a guard",
				Command: s.kubectl("annotate", id, "--overwrite", argocd.SyncOptions+"="+strings.Join(options, ",")),
			})
		}
	}
	return items
}

// guarded returns a live object's sync options as they should be, and what is wrong with them now, if anything.
func guarded(live object.Object, level string) (options []string, fault string) {
	var faults, lacks []string
	for _, option := range argocd.Options(live) {
		switch {
		case option == "Replace=true" || option == "Force=true":
			faults = append(faults, fmt.Sprintf("has %s, with which a sync may replace it", option))
		case !strings.HasPrefix(option, "Prune=") && !strings.HasPrefix(option, "Delete="):
			options = append(options, option)
		}
	}
	for _, action := range []string{"Prune", "Delete"} {
		has := guardOf(live, action)
		if has != "false" && has != level {
			has, lacks = level, append(lacks, action+"="+level)
		}
		options = append(options, action+"="+has)
	}
	if len(lacks) > 0 {
		faults = append(faults, "lacks "+strings.Join(lacks, ","))
	}
	return options, strings.Join(faults, ", and ")
}

func (s *survey) folderOf(id object.ID) string {
	if p, published := s.published[id]; published {
		return p.folder.path
	}
	return ""
}

// pruned returns what the first sync would delete. An Application is known by its name alone, so slipway's takes
// over all that an earlier one of that name has marked, and prunes what is not in its folder.
func (s *survey) pruned() []Item {
	byApp := map[string]*folder{}
	for _, f := range s.folders {
		byApp[f.app] = f
	}
	var items []Item
	for _, id := range sorted(s.live) {
		o := s.live[id]
		f := byApp[s.argo.claimant(id, o)]
		if f == nil || f.has[id] || argocd.HookAnnotation(o) != "" || guardOf(o, "Prune") == "false" || len(o.List("metadata", "ownerReferences")) > 0 {
			continue
		}
		unmark := s.kubectl("annotate", id, trackingID+"-")
		if s.argo.byLabel {
			unmark = s.kubectl("label", id, s.argo.labelKey+"-")
		}
		items = append(items, Item{
			Problem: Pruned, Object: id.String(), Folder: f.path, Command: unmark,
			Message: fmt.Sprintf("is marked as of the Application %s, whose folder %s does not have it", f.app, f.path),
			Fix:     "publish it in that folder; or, once the old Application no longer syncs, take off the mark",
		})
	}
	return items
}

// handedOver counts the published objects that slipway's own Applications have synced.
func (s *survey) handedOver() (count int) {
	for id, p := range s.published {
		app := s.argo.apps[s.argo.ref(p.folder.app)]
		// The mark on the object cannot tell: an earlier Application of the name leaves the same.
		if o := s.live[id]; o != nil && app != nil && app.own && slices.Contains(s.argo.listing[id], app) && !app.outOfSync[id] {
			count++
		}
	}
	return count
}
