package adopt

import (
	"fmt"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/argocd"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/providers"
)

// atRisk returns the live objects whose deletion would harm a cluster, each with the guard that it needs. They are the
// published objects that the render guards, and those that it would guard if they were published.
func (c *checker) atRisk() map[object.ID]string {
	risk := map[object.ID]string{}
	for id, o := range c.live {
		if p, published := c.published[id]; published {
			if guard := guardOf(p.object, "Delete"); guard != "" {
				risk[id] = guard
			}
		} else if providers.IsCluster(id.Kind) && !c.ignored(id) && o.String("metadata", "deletionTimestamp") == "" {
			risk[id] = "confirm"
		}
	}
	apps := map[*application]bool{}
	for _, id := range sortedIDs(risk) {
		if providers.IsCluster(id.Kind) {
			c.addDependencies(risk, id)
			for _, app := range c.argo.trackers(id, c.live[id]) {
				apps[app] = true
			}
		}
	}
	// A pool is at risk with its cluster. So is any vital object that shares an Application with a cluster.
	for id, o := range c.live {
		if risk[id] != "" || !providers.IsVital(id.Kind) || providers.IsCluster(id.Kind) || c.ignored(id) {
			continue
		}
		trackers := c.argo.trackers(id, o)
		if len(trackers) > 0 && providers.IsPool(id.Kind) && risk[providers.ClusterOfPool(o)] != "" ||
			slices.ContainsFunc(trackers, func(app *application) bool { return apps[app] }) {
			risk[id] = "confirm"
		}
	}
	return risk
}

// addDependencies adds a cluster's unpublished Namespace and Secrets, if an Application tracks them.
func (c *checker) addDependencies(risk map[object.ID]string, cluster object.ID) {
	needs := []object.ID{{Kind: object.Namespace, Name: cluster.Namespace}}
	for _, ref := range c.live[cluster].SecretRefs() {
		needs = append(needs, ref.To)
	}
	for _, id := range needs {
		o := c.live[id]
		if o != nil && c.folderOf(id) == "" && risk[id] != "false" && len(c.argo.trackers(id, o)) > 0 && !c.ignored(id) {
			risk[id] = "confirm"
			if id.Kind == object.Namespace && id.Name != cluster.Name {
				risk[id] = "false"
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

func (c *checker) unpublished(atRisk map[object.ID]string) []Item {
	var items []Item
	for _, id := range sortedIDs(atRisk) {
		if _, published := c.published[id]; !published && providers.IsVital(id.Kind) {
			items = append(items, Item{
				Problem: Unpublished, Object: id.String(), Message: "is in no published folder",
				Fix: "add it to the config repo, fix what `slipway check` finds, and publish; or leave it out with --ignore",
			})
		}
	}
	return items
}

func (c *checker) unguarded(atRisk map[object.ID]string) []Item {
	var items []Item
	for _, id := range sortedIDs(atRisk) {
		if options, problem := guardedOptions(c.live[id], atRisk[id]); problem != "" {
			items = append(items, Item{
				Problem: Unguarded, Object: id.String(), Folder: c.folderOf(id), Message: problem,
				Fix:     "annotate the live object, which is where Argo CD reads a guard",
				Command: c.kubectl("annotate", id, "--overwrite", argocd.SyncOptions+"="+strings.Join(options, ",")),
			})
		}
	}
	return items
}

// guardedOptions returns the sync options that a live object should have, and what is wrong with its current ones, if
// anything.
func guardedOptions(live object.Object, level string) (options []string, problem string) {
	var problems, lacks []string
	for _, option := range argocd.Options(live) {
		switch {
		case option == "Replace=true" || option == "Force=true":
			problems = append(problems, fmt.Sprintf("has %s, with which a sync may replace it", option))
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
		problems = append(problems, "lacks "+strings.Join(lacks, ","))
	}
	return options, strings.Join(problems, ", and ")
}

func (c *checker) folderOf(id object.ID) string {
	if p, published := c.published[id]; published {
		return p.folder.path
	}
	return ""
}

// pruned returns what the first sync would delete. Argo CD identifies an Application by name only, so slipway's takes
// over whatever an earlier one of that name tracked, and prunes what is not in its folder.
func (c *checker) pruned() []Item {
	byApp := map[string]*folder{}
	for _, f := range c.folders {
		byApp[f.app] = f
	}
	var items []Item
	for _, id := range sortedIDs(c.live) {
		o := c.live[id]
		f := byApp[c.argo.ownerName(id, o)]
		if f == nil || f.has[id] || argocd.HookAnnotation(o) != "" ||
			guardOf(o, "Prune") == "false" || len(o.List("metadata", "ownerReferences")) > 0 {
			continue
		}
		unmark := c.kubectl("annotate", id, trackingID+"-")
		if c.argo.byLabel {
			unmark = c.kubectl("label", id, c.argo.labelKey+"-")
		}
		items = append(items, Item{
			Problem: Pruned, Object: id.String(), Folder: f.path, Command: unmark,
			Message: fmt.Sprintf("is tracked by the Application %s, whose folder %s does not have it", f.app, f.path),
			Fix:     "publish it in that folder; or, once the old Application no longer syncs, remove its tracking metadata",
		})
	}
	return items
}
