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

// holding is what an Application tracks of the objects that are published or at stake.
type holding struct {
	app *application
	// deletes and prunes leave out what has Delete=false or Prune=false. shares are the published ones.
	deletes, prunes, shares []string
}

func (s *survey) holdings(atStake map[object.ID]string) []*holding {
	byApp := map[*application]*holding{}
	for _, id := range sorted(s.live) {
		o, published := s.live[id], s.folderOf(id) != ""
		if !published && atStake[id] == "" {
			continue
		}
		for _, app := range s.argo.trackers(id, o) {
			if byApp[app] == nil {
				byApp[app] = &holding{app: app}
			}
			byApp[app].add(id.String(), o, published)
		}
	}
	return slices.SortedFunc(maps.Values(byApp), func(a, b *holding) int { return a.app.ID().Compare(b.app.ID()) })
}

func (h *holding) add(name string, o object.Object, published bool) {
	if guardOf(o, "Delete") != "false" {
		h.deletes = append(h.deletes, name)
	}
	if guardOf(o, "Prune") != "false" {
		h.prunes = append(h.prunes, name)
	}
	if published {
		h.shares = append(h.shares, name)
	}
}

// others names what is to be deleted at the handover: each ApplicationSet, or Application without one, that has published objects.
func others(holdings []*holding) []string {
	names := map[string]bool{}
	for _, h := range holdings {
		if !h.app.own && len(h.shares) > 0 {
			names[h.app.top().ID().String()] = true
		}
	}
	return append([]string{}, slices.Sorted(maps.Keys(names))...)
}

// top returns the object in which to change an Application.
func (a *application) top() object.Object {
	if a.set != nil {
		return a.set
	}
	return a.Object
}

func (s *survey) hazards(holdings []*holding) []Item {
	var items []Item
	for _, h := range holdings {
		if len(h.deletes) > 0 {
			items = append(items, s.cascade(h)...)
		}
		if !h.app.own {
			items = append(items, s.syncing(h)...)
		}
	}
	return append(items, s.names()...)
}

func cascades(name any) bool {
	text, _ := name.(string)
	return text == finalizer || strings.HasPrefix(text, finalizer+"/")
}

// withoutCascade returns the other finalizers, for a merge patch, which takes a list whole.
func withoutCascade(finalizers []any) string {
	if rest := slices.DeleteFunc(slices.Clone(finalizers), cascades); len(rest) > 0 {
		return asJSON(rest)
	}
	return "null"
}

// givesFinalizer reports whether an ApplicationSet's Applications get one: by the template, or by default where that has none.
func givesFinalizer(set object.Object) bool {
	finalizers := set.List("spec", "template", "metadata", "finalizers")
	return set != nil && (slices.ContainsFunc(finalizers, cascades) || len(finalizers) == 0 && set.Get("spec", "syncPolicy", "preserveResourcesOnDeletion") != true)
}

// overrides reports whether a text is in what an ApplicationSet lays over its template, which no general patch can change.
func overrides(set object.Object, text string) bool {
	return strings.Contains(asJSON(set.Get("spec", "generators"))+set.String("spec", "templatePatch"), text)
}

func (s *survey) cascade(h *holding) []Item {
	app, finalizers := h.app, h.app.List("metadata", "finalizers")
	has := slices.ContainsFunc(finalizers, cascades)
	item := Item{Problem: Cascade, Object: app.ID().String(), Objects: h.deletes, Message: "its deletion would take " + english.List(h.deletes)}
	if !has {
		item.Message = "once it gets its finalizer back, " + item.Message
	}
	unfinalize := fmt.Sprintf(`{"metadata":{"finalizers":%s}}`, withoutCascade(finalizers))
	switch {
	case has && app.String("metadata", "deletionTimestamp") != "":
		item.Message = "IS BEING DELETED, and takes " + english.List(h.deletes)
		item.Fix, item.Command = "take off its finalizer now", s.patch(app.Object, unfinalize)
	case overrides(app.set, finalizer):
		item.Fix = fmt.Sprintf("in %s, take %s out of the templatePatch and the generators' templates", app.set.ID(), finalizer)
	case givesFinalizer(app.set):
		s.change(&item, app.set, "set preserveResourcesOnDeletion, and give the template no resources finalizer", fmt.Sprintf(
			`{"spec":{"syncPolicy":{"preserveResourcesOnDeletion":true},"template":{"metadata":{"finalizers":%s}}}}`,
			withoutCascade(app.set.List("spec", "template", "metadata", "finalizers"))))
	case has:
		s.change(&item, app.Object, "take off the resources finalizer", unfinalize)
	default:
		parent := s.parent(app.top())
		if parent == nil || !parent.outOfSync[app.top().ID()] {
			return nil
		}
		item.Fix = fmt.Sprintf("%s differs from its source in %s, whose next sync may undo your change: make it there", app.top().ID(), parent.ID())
	}
	return []Item{item}
}

// automated returns the settings of an automated sync, or nil where that is off.
func automated(spec object.Object) object.Object {
	if settings := spec.Map("syncPolicy", "automated"); settings["enabled"] != false {
		return settings
	}
	return nil
}

func (s *survey) syncing(h *holding) []Item {
	app := h.app
	settings, template := automated(app.Map("spec")), automated(app.set.Map("spec", "template", "spec"))
	// A rolling ApplicationSet starts the syncs itself.
	rolling := app.set.String("spec", "strategy", "type") == "RollingSync"
	item := Item{Problem: Syncing, Object: app.ID().String()}
	switch {
	case (settings["prune"] == true || rolling && template["prune"] == true) && len(h.prunes) > 0:
		item.Objects, item.Message = h.prunes, "once they leave its source, it would prune "+english.List(h.prunes)
	case (settings != nil || rolling) && len(h.shares) > 0:
		item.Objects, item.Message = h.shares, "it would fight with slipway's Application over "+english.List(h.shares)
	case app.Map("operation") != nil && len(h.prunes)+len(h.shares) > 0:
		// Turning off automated sync does not end one that has begun, nor its retries.
		item.Message, item.Fix = "a sync of it is under way", "wait for it to end, or end it"
		item.Command = s.patch(app.Object, `{"status":{"operationState":{"phase":"Terminating"}}}`)
		return []Item{item}
	default:
		return nil
	}
	switch {
	case overrides(app.set, "automated"):
		item.Fix = fmt.Sprintf("in %s, turn off automated sync in the template, the templatePatch and the generators' templates", app.set.ID())
	case template != nil || rolling:
		s.change(&item, app.set, "turn off automated sync", `{"spec":{"strategy":null,"template":{"spec":{"syncPolicy":{"automated":null}}}}}`)
	default:
		s.change(&item, app.Object, "turn off automated sync", `{"spec":{"syncPolicy":{"automated":null}}}`)
	}
	return []Item{item}
}

// change says how to change an Application or ApplicationSet. Where it is itself synced from Git, a patch would not last.
func (s *survey) change(item *Item, target object.Object, what, patch string) {
	if parent := s.parent(target); parent != nil {
		item.Fix = fmt.Sprintf("%s comes from %s: in that one's source, %s", target.ID(), parent.ID(), what)
		return
	}
	item.Fix, item.Command = fmt.Sprintf("in the %s, %s", target.Kind().Name, what), s.patch(target, patch)
}

// parent returns the app of apps that syncs an Application or ApplicationSet, if any.
func (s *survey) parent(o object.Object) *application {
	// A label on what an ApplicationSet makes is from its template, and Argo CD tracks nothing that has an owner.
	if parents := s.argo.trackers(o.ID(), o); len(parents) > 0 && len(o.List("metadata", "ownerReferences")) == 0 {
		return parents[0]
	}
	return nil
}

// names returns the folders whose Application cannot have its name. Before the handover, a namesake that tracks
// the folder's objects is expected: it is among the others, which go first.
func (s *survey) names() []Item {
	var items []Item
	for _, f := range s.folders {
		id := s.argo.ref(f.app)
		item := Item{Problem: NameTaken, Object: id.String(), Folder: f.path}
		switch app := s.argo.apps[id]; {
		case s.argo.byLabel && len(validation.IsValidLabelValue(f.app)) > 0:
			item.Message, item.Fix = "its name is too long for the label by which Argo CD tracks objects", "set application.resourceTrackingMethod to annotation in argocd-cm"
		case app == nil || app.own || len(s.argo.own) == 0 && s.tracksAny(app, f):
			continue
		default:
			item.Message, item.Fix = "is not slipway's, but has the name for "+f.path, "rename it, or delete it once its deletion does not cascade"
		}
		items = append(items, item)
	}
	return items
}

func (s *survey) tracksAny(app *application, f *folder) bool {
	for id := range f.has {
		if s.unlisted[id.Kind] || slices.Contains(s.argo.trackers(id, s.live[id]), app) {
			return true
		}
	}
	return false
}
