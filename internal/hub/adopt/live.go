package adopt

import (
	"context"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/providers"
)

// readLive reads the objects that are published, vital or tracked by an Application. Of unpublished Secrets it keeps
// only the metadata.
func (c *checker) readLive(ctx context.Context) {
	c.live, c.unlisted = map[object.ID]object.Object{}, map[object.Kind]bool{}
	for kind, versions := range c.kinds() {
		for version := range versions {
			if !c.hub.forEach(ctx, kind, version, "", c.keep) {
				c.unlisted[kind] = true
			}
		}
	}
}

func (c *checker) keep(o object.Object) {
	id := c.hub.identify(o)
	if p, published := c.published[id]; published {
		// The first sync is compared at the version that it applies.
		if c.live[id] == nil || o.Version() == p.object.Version() {
			delete(o, "status")
			c.live[id] = o
		}
		return
	}
	if madeByController(o) || !providers.IsVital(id.Kind) && len(c.argo.trackers(id, o)) == 0 && c.argo.ownerName(id, o) == "" {
		return
	}
	delete(o.Map("metadata"), "managedFields")
	slim := object.Object{"apiVersion": o["apiVersion"], "kind": o["kind"], "metadata": o["metadata"]}
	if providers.IsVital(id.Kind) {
		slim["spec"] = o["spec"]
	}
	c.live[id] = slim
}

// kinds returns the versions to list of each kind. "" means the preferred one.
func (c *checker) kinds() map[object.Kind]map[string]bool {
	kinds := map[object.Kind]map[string]bool{}
	wanted := map[object.Kind]bool{object.Namespace: true, object.Secret: true}
	for _, kind := range providers.ClusterKinds() {
		wanted[kind] = true
	}
	for id, p := range c.published {
		wanted[id.Kind] = true
		if version := p.object.Version(); c.hub.serves(id.Kind, version) {
			if kinds[id.Kind] == nil {
				kinds[id.Kind] = map[string]bool{}
			}
			kinds[id.Kind][version] = true
		}
	}
	for kind := range c.hub.apis {
		wanted[kind] = wanted[kind] || providers.IsVital(kind)
	}
	for _, f := range c.folders {
		// slipway's Application inherits whatever an Application of the same name tracked.
		if sameName := c.argo.apps[c.argo.ref(f.app)]; sameName != nil {
			for _, id := range sameName.resources {
				wanted[id.Kind] = true
			}
		}
	}
	for kind := range wanted {
		if wanted[kind] && kinds[kind] == nil && kind != object.FleetCluster && kind != object.Component {
			kinds[kind] = map[string]bool{"": true}
		}
	}
	return kinds
}

// madeByController reports whether a controller created an object, so the user need not publish it. Argo CD never
// deletes an object that has an owner.
func madeByController(o object.Object) bool {
	return len(o.List("metadata", "ownerReferences")) > 0 || providers.Generated(o)
}
