package adopt

import (
	"slices"
	"strings"

	"slipway.dev/slipway/internal/argocd"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/text/english"
)

// synced reports whether slipway's own Application has a folder's object in sync. The tracking metadata proves nothing,
// because an earlier Application of the same name sets the same.
func (c *checker) synced(f *folder, id object.ID) bool {
	app := c.argo.apps[c.argo.ref(f.app)]
	return app != nil && app.own && slices.Contains(c.argo.listing[id], app) && !app.outOfSync[id]
}

// handedOver counts the published objects that slipway's own Applications have synced.
func (c *checker) handedOver() (count int) {
	for id, p := range c.published {
		if c.live[id] != nil && c.synced(p.folder, id) {
			count++
		}
	}
	return count
}

// unsynced returns the folders that slipway's Applications have yet to sync, once the handover has begun.
func (c *checker) unsynced(branches []Branch) []Item {
	var items []Item
	for _, b := range branches {
		followed := slices.ContainsFunc(c.argo.own, func(set object.Object) bool {
			return strings.Contains(asJSON(set.Get("spec", "generators")), asJSON(b.Name))
		})
		for _, f := range b.folders {
			// The ApplicationSet may be for another Fleet, which was handed over earlier.
			begun := followed || len(c.argo.own) > 0 && !c.othersTrack(f)
			if message := c.lag(f); begun && message != "" {
				items = append(items, Item{
					Problem: Unsynced, Object: c.argo.ref(f.app).String(), Folder: f.path, Message: message,
					Fix: "wait for Argo CD; if nothing changes, see the Application's status, or run `slipway doctor`",
				})
			}
		}
	}
	return items
}

func (c *checker) othersTrack(f *folder) bool {
	for id := range f.has {
		if slices.ContainsFunc(c.argo.trackers(id, c.live[id]), func(app *application) bool { return !app.own }) {
			return true
		}
	}
	return false
}

// lag returns what slipway's Application has yet to do for a folder, or "".
func (c *checker) lag(f *folder) string {
	app := c.argo.apps[c.argo.ref(f.app)]
	if app == nil || !app.own {
		return "slipway's ApplicationSet has not created it yet"
	}
	var left []string
	for _, o := range f.objects {
		if _, hook := o.Annotation(argocd.Hook); !hook && argocd.HookAnnotation(o) == "" && !c.synced(f, c.hub.identify(o)) {
			left = append(left, o.ID().String())
		}
	}
	if len(left) > 0 {
		return "has not synced " + english.List(left)
	}
	if app.Map("operation") != nil {
		return "its sync has not ended"
	}
	return ""
}
