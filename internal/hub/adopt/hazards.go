package adopt

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/text/english"
)

// finalizer makes the deletion of an Application cascade, also with /foreground or /background after it.
const finalizer = "resources-finalizer.argocd.argoproj.io"

// tracked lists the published or at-risk objects that one Application tracks.
type tracked struct {
	app *application
	// deletes and prunes omit objects with Delete=false or Prune=false. shares are the published objects.
	deletes, prunes, shares []string
}

func (c *checker) trackedByApp(atRisk map[object.ID]string) []*tracked {
	byApp := map[*application]*tracked{}
	for _, id := range sortedIDs(c.live) {
		o, published := c.live[id], c.folderOf(id) != ""
		if !published && atRisk[id] == "" {
			continue
		}
		for _, app := range c.argo.trackers(id, o) {
			if byApp[app] == nil {
				byApp[app] = &tracked{app: app}
			}
			byApp[app].add(id.String(), o, published)
		}
	}
	return slices.SortedFunc(maps.Values(byApp), func(a, b *tracked) int { return a.app.ID().Compare(b.app.ID()) })
}

func (t *tracked) add(name string, o object.Object, published bool) {
	if guardOf(o, "Delete") != "false" {
		t.deletes = append(t.deletes, name)
	}
	if guardOf(o, "Prune") != "false" {
		t.prunes = append(t.prunes, name)
	}
	if published {
		t.shares = append(t.shares, name)
	}
}

// otherOwners returns what to delete at the handover: each ApplicationSet or standalone Application that tracks
// published objects and is not slipway's.
func otherOwners(apps []*tracked) []string {
	names := map[string]bool{}
	for _, t := range apps {
		if !t.app.own && len(t.shares) > 0 {
			names[t.app.editable().ID().String()] = true
		}
	}
	return append([]string{}, slices.Sorted(maps.Keys(names))...)
}

// editable returns the object to edit to change an Application: its ApplicationSet, or else itself.
func (a *application) editable() object.Object {
	if a.set != nil {
		return a.set
	}
	return a.Object
}

func (c *checker) hazards(apps []*tracked) []Item {
	var items []Item
	for _, t := range apps {
		if len(t.deletes) > 0 {
			items = append(items, c.cascade(t)...)
		}
		if !t.app.own {
			items = append(items, c.syncing(t)...)
		}
	}
	return append(items, c.nameConflicts()...)
}

func cascades(name any) bool {
	text, _ := name.(string)
	return text == finalizer || strings.HasPrefix(text, finalizer+"/")
}

// withoutCascade returns the other finalizers as JSON for a merge patch, which replaces the whole list.
func withoutCascade(finalizers []any) string {
	if rest := slices.DeleteFunc(slices.Clone(finalizers), cascades); len(rest) > 0 {
		return asJSON(rest)
	}
	return "null"
}

// givesFinalizer reports whether an ApplicationSet's Applications get a cascading finalizer, from the template or by
// default.
func givesFinalizer(set object.Object) bool {
	finalizers := set.List("spec", "template", "metadata", "finalizers")
	byDefault := len(finalizers) == 0 && set.Get("spec", "syncPolicy", "preserveResourcesOnDeletion") != true
	return set != nil && (slices.ContainsFunc(finalizers, cascades) || byDefault)
}

// inOverrides reports whether text occurs in an ApplicationSet's generators or templatePatch. These override the
// template, and no generic patch can change them.
func inOverrides(set object.Object, text string) bool {
	return strings.Contains(asJSON(set.Get("spec", "generators"))+set.String("spec", "templatePatch"), text)
}

func (c *checker) cascade(t *tracked) []Item {
	app, finalizers := t.app, t.app.List("metadata", "finalizers")
	has := slices.ContainsFunc(finalizers, cascades)
	item := Item{Problem: Cascade, Object: app.ID().String(), Objects: t.deletes, Message: "its deletion would take " + english.List(t.deletes)}
	if !has {
		item.Message = "once it gets its finalizer back, " + item.Message
	}
	unfinalize := fmt.Sprintf(`{"metadata":{"finalizers":%s}}`, withoutCascade(finalizers))
	switch {
	case has && app.String("metadata", "deletionTimestamp") != "":
		item.Message = "IS BEING DELETED, and takes " + english.List(t.deletes)
		item.Fix, item.Command = "remove its finalizer now", c.patch(app.Object, unfinalize)
	case inOverrides(app.set, finalizer):
		item.Fix = fmt.Sprintf("in %s, take %s out of the templatePatch and the generators' templates", app.set.ID(), finalizer)
	case givesFinalizer(app.set):
		c.suggestPatch(&item, app.set, "set preserveResourcesOnDeletion, and give the template no resources finalizer", fmt.Sprintf(
			`{"spec":{"syncPolicy":{"preserveResourcesOnDeletion":true},"template":{"metadata":{"finalizers":%s}}}}`,
			withoutCascade(app.set.List("spec", "template", "metadata", "finalizers"))))
	case has:
		c.suggestPatch(&item, app.Object, "remove the resources finalizer", unfinalize)
	default:
		parent := c.parent(app.editable())
		if parent == nil || !parent.outOfSync[app.editable().ID()] {
			return nil
		}
		item.Fix = fmt.Sprintf("%s differs from its source in %s, whose next sync may undo your change: make it there",
			app.editable().ID(), parent.ID())
	}
	return []Item{item}
}

// automated returns the settings of automated sync, or nil if it is off.
func automated(spec object.Object) object.Object {
	if settings := spec.Map("syncPolicy", "automated"); settings["enabled"] != false {
		return settings
	}
	return nil
}

func (c *checker) syncing(t *tracked) []Item {
	app := t.app
	settings, template := automated(app.Map("spec")), automated(app.set.Map("spec", "template", "spec"))
	// A rolling ApplicationSet starts the syncs itself.
	rolling := app.set.String("spec", "strategy", "type") == "RollingSync"
	item := Item{Problem: Syncing, Object: app.ID().String()}
	switch {
	case (settings["prune"] == true || rolling && template["prune"] == true) && len(t.prunes) > 0:
		item.Objects, item.Message = t.prunes, "once they leave its source, it would prune "+english.List(t.prunes)
	case (settings != nil || rolling) && len(t.shares) > 0:
		item.Objects, item.Message = t.shares, "it would fight with slipway's Application over "+english.List(t.shares)
	case app.Map("operation") != nil && len(t.prunes)+len(t.shares) > 0:
		// Turning off automated sync does not end one that has begun, nor its retries.
		item.Message, item.Fix = "a sync of it is under way", "wait for it to end, or end it"
		item.Command = c.patch(app.Object, `{"status":{"operationState":{"phase":"Terminating"}}}`)
		return []Item{item}
	default:
		return nil
	}
	switch {
	case inOverrides(app.set, "automated"):
		item.Fix = fmt.Sprintf("in %s, turn off automated sync in the template, the templatePatch and the generators' templates", app.set.ID())
	case template != nil || rolling:
		c.suggestPatch(&item, app.set, "turn off automated sync",
			`{"spec":{"strategy":null,"template":{"spec":{"syncPolicy":{"automated":null}}}}}`)
	default:
		c.suggestPatch(&item, app.Object, "turn off automated sync", `{"spec":{"syncPolicy":{"automated":null}}}`)
	}
	return []Item{item}
}

// suggestPatch sets an item's fix to a patch of an Application or ApplicationSet. If the target is itself synced from
// Git, a patch would not last, so the fix is to edit its source.
func (c *checker) suggestPatch(item *Item, target object.Object, what, patch string) {
	if parent := c.parent(target); parent != nil {
		item.Fix = fmt.Sprintf("%s comes from %s: in that one's source, %s", target.ID(), parent.ID(), what)
		return
	}
	item.Fix, item.Command = fmt.Sprintf("in the %s, %s", target.Kind().Name, what), c.patch(target, patch)
}

// parent returns the app of apps that syncs an Application or ApplicationSet, if any.
func (c *checker) parent(o object.Object) *application {
	// A generated Application has its labels from the template, and Argo CD tracks nothing that has an owner.
	if parents := c.argo.trackers(o.ID(), o); len(parents) > 0 && len(o.List("metadata", "ownerReferences")) == 0 {
		return parents[0]
	}
	return nil
}

// nameConflicts returns the folders whose Application cannot have its name. Before the handover, an Application of the
// same name that tracks the folder's objects is no conflict, because it is deleted first.
func (c *checker) nameConflicts() []Item {
	var items []Item
	for _, f := range c.folders {
		id := c.argo.ref(f.app)
		item := Item{Problem: NameTaken, Object: id.String(), Folder: f.path}
		switch app := c.argo.apps[id]; {
		case c.argo.byLabel && len(validation.IsValidLabelValue(f.app)) > 0:
			item.Message = "its name is too long for the label by which Argo CD tracks objects"
			item.Fix = "set application.resourceTrackingMethod to annotation in argocd-cm"
		case app == nil || app.own || len(c.argo.own) == 0 && c.tracksAny(app, f):
			continue
		default:
			item.Message = "is not slipway's, but has the name for " + f.path
			item.Fix = "rename it, or delete it once its deletion does not cascade"
		}
		items = append(items, item)
	}
	return items
}

func (c *checker) tracksAny(app *application, f *folder) bool {
	for id := range f.has {
		if c.unlisted[id.Kind] || slices.Contains(c.argo.trackers(id, c.live[id]), app) {
			return true
		}
	}
	return false
}
