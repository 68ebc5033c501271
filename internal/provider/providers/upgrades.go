package providers

import (
	"cmp"
	"slices"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/provider/hive"
)

// Upgrade is a release that is newly asked for.
type Upgrade struct {
	provider.Request
	// Cluster is nil if the object applies to no cluster of its own folder. New is set if the cluster was not there before.
	Cluster object.Object
	New     bool
	// From is the version that was asked for before, or else, with FromInstall, the one to install. It may be unknown.
	From        string
	FromInstall bool
}

// BearsOnUpgrades reports whether Upgrades reads the earlier objects of a kind.
func BearsOnUpgrades(kind object.Kind) bool {
	return Lookup(kind).Requests != nil || kind == hive.ClusterDeployment
}

// AsksForUpgrade reports whether any of the objects asks for a release.
func AsksForUpgrade(objects object.Set) bool { return len(requests(objects, nil)) > 0 }

// Upgrades returns the releases that a folder's objects ask for, and did not before. find returns any other object, or nil.
func Upgrades(before, after *object.Index, find func(object.ID) object.Object) (upgrades []Upgrade) {
	local, asked, ask := map[object.ID]bool{}, askers(before.All), askers(after.All)
	for _, cluster := range after.OfKind(hive.ClusterDeployment) {
		old := before.Find(cluster.ID())
		u := Upgrade{Cluster: cluster, New: old == nil}
		if u.New {
			old = cluster
		}
		earlier := requests(asked, old)
		for _, u.Request = range requests(ask, cluster) {
			local[u.By] = true
			if slices.ContainsFunc(earlier, func(r provider.Request) bool { return r.Release() == u.Release() }) {
				continue
			}
			if u.From, u.FromInstall = newest(earlier).Version, len(earlier) == 0; u.FromInstall {
				u.From = hive.InstallVersion(find, old)
			}
			if u.From != u.Release() {
				upgrades = append(upgrades, u)
			}
		}
	}
	for _, r := range requests(ask, nil) {
		if earlier := newest(requests(object.Set{before.Find(r.By)}, nil)); !local[r.By] && !sameRequest(earlier, r) {
			upgrades = append(upgrades, Upgrade{Request: r, From: earlier.Version})
		}
	}
	return upgrades
}

func sameRequest(a, b provider.Request) bool {
	return a.Release() == b.Release() && (b.Selector == nil || a.Selector.String() == b.Selector.String())
}

// askers returns the objects whose kind can ask for a release.
func askers(objects object.Set) object.Set {
	return objects.Where(func(kind object.Kind) bool { return Lookup(kind).Requests != nil })
}

// requests returns what the objects ask of a cluster or, if that is nil, of any.
func requests(objects object.Set, cluster object.Object) (all []provider.Request) {
	for _, o := range objects {
		if asks := Lookup(o.Kind()).Requests; asks != nil {
			if r := asks(o, cluster); r.Release() != "" {
				all = append(all, r)
			}
		}
	}
	return all
}

// requested returns the release that the objects ask of a cluster, or the zero value.
func requested(objects object.Set, cluster object.Object) provider.Request {
	if cluster.Kind() != hive.ClusterDeployment {
		return provider.Request{}
	}
	return newest(requests(objects, cluster))
}

func newest(all []provider.Request) (latest provider.Request) {
	for _, r := range all {
		if latest.Release() == "" || provider.Older(latest.Version, r.Version) {
			latest = r
		}
	}
	return latest
}

// Subject names what is upgraded.
func (u Upgrade) Subject() string {
	return cmp.Or(u.Cluster.Kind().Name, "clusters of the "+u.By.Kind.Name) + " " + cmp.Or(u.Cluster.Name(), u.By.Name)
}
