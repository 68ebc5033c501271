package adopt

import (
	"context"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/providers"
)

// readLive lists the kinds that are published, vital or tracked by an Application of interest. It keeps the objects
// that are one of those, and of unpublished Secrets only the metadata.
func (s *survey) readLive(ctx context.Context) {
	s.live, s.unlisted = map[object.ID]object.Object{}, map[object.Kind]bool{}
	for kind, versions := range s.kinds() {
		for version := range versions {
			if !s.hub.each(ctx, kind, version, "", s.keep) {
				s.unlisted[kind] = true
			}
		}
	}
}

func (s *survey) keep(o object.Object) {
	id := s.hub.identify(o)
	if p, published := s.published[id]; published {
		// The first sync is compared at the version that it applies.
		if s.live[id] == nil || o.Version() == p.object.Version() {
			delete(o, "status")
			s.live[id] = o
		}
		return
	}
	if madeByController(o) || !providers.IsVital(id.Kind) && len(s.argo.trackers(id, o)) == 0 && s.argo.claimant(id, o) == "" {
		return
	}
	delete(o.Map("metadata"), "managedFields")
	slim := object.Object{"apiVersion": o["apiVersion"], "kind": o["kind"], "metadata": o["metadata"]}
	if providers.IsVital(id.Kind) {
		slim["spec"] = o["spec"]
	}
	s.live[id] = slim
}

// kinds returns the versions to list of each kind, where "" is any.
func (s *survey) kinds() map[object.Kind]map[string]bool {
	kinds := map[object.Kind]map[string]bool{}
	wanted := map[object.Kind]bool{object.Namespace: true, object.Secret: true}
	for _, kind := range providers.ClusterKinds() {
		wanted[kind] = true
	}
	for id, p := range s.published {
		wanted[id.Kind] = true
		if version := p.object.Version(); s.hub.serves(id.Kind, version) {
			if kinds[id.Kind] == nil {
				kinds[id.Kind] = map[string]bool{}
			}
			kinds[id.Kind][version] = true
		}
	}
	for kind := range s.hub.apis {
		wanted[kind] = wanted[kind] || providers.IsVital(kind)
	}
	for _, f := range s.folders {
		// slipway's Application inherits all that one of its name has tracked.
		if namesake := s.argo.apps[s.argo.ref(f.app)]; namesake != nil {
			for _, id := range namesake.resources {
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

// madeByController reports whether an object is not the user's to publish. Argo CD never deletes one that has an owner.
func madeByController(o object.Object) bool {
	return len(o.List("metadata", "ownerReferences")) > 0 || providers.Generated(o)
}
