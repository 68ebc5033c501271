package check

import (
	"slices"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/text/english"
)

// claim is one folder's version of a hub object.
type claim struct {
	folder *fleet.Folder
	digest string
}

// fresh reports whether the claim is what the source asks for now, and not the last output of a held or broken folder.
func (c claim) fresh() bool { return len(c.folder.After.Objects) > 0 }

// application returns the identity of a folder's Application, which is a hub object like any other.
func application(name string) object.ID {
	return object.ID{Kind: object.Kind{Group: "argoproj.io", Name: "Application"}, Name: name}
}

// conflicts finds the hub objects that several folders claim.
func conflicts(folders []*fleet.Folder) map[*fleet.Folder][]finding.Finding {
	claims := map[object.ID][]claim{}
	for _, f := range folders {
		desired := f.Desired()
		for _, item := range desired.OnHub() {
			if others := claims[item.ID]; len(others) == 0 || others[len(others)-1].folder != f {
				claims[item.ID] = append(others, claim{f, item.Digest})
			}
		}
		if desired.App != "" {
			claims[application(desired.App)] = append(claims[application(desired.App)], claim{f, f.Path})
		}
	}
	found := map[*fleet.Folder][]finding.Finding{}
	for id, all := range claims {
		if len(all) < 2 {
			continue
		}
		shared := conflict(id, all)
		for _, c := range all {
			if c.fresh() {
				found[c.folder] = append(found[c.folder], shared)
			}
		}
	}
	// A copied folder clashes in every object. Report only its cluster object.
	for f, findings := range found {
		clusters := fleet.Clusters(f.Desired().Objects)
		onCluster := func(f finding.Finding) bool { return slices.Contains(clusters, f.Object) }
		if slices.ContainsFunc(findings, onCluster) {
			found[f] = slices.DeleteFunc(findings, func(f finding.Finding) bool { return !onCluster(f) })
		}
	}
	return found
}

func conflict(id object.ID, claims []claim) finding.Finding {
	var paths []string
	versions := map[string]bool{}
	// Folders that have shared an object may change it while one of them lags behind. A newcomer has to agree with them all.
	newcomer := slices.ContainsFunc(claims, func(c claim) bool {
		return !slices.ContainsFunc(c.folder.Before.OnHub(), func(item fleet.Item) bool { return item.ID == id })
	})
	for _, c := range claims {
		paths = append(paths, c.folder.Path)
		if c.fresh() || newcomer {
			versions[c.digest] = true
		}
	}
	who := english.List(paths)
	switch {
	case providers.IsCluster(id.Kind):
		return finding.New(finding.ObjectConflict, "%s each render %s", who, id).On(id).
			WithHint("give each cluster its own name or namespace")
	case providers.Lookup(id.Kind).Duplicate != nil:
		return providers.Lookup(id.Kind).Duplicate(id, who)
	case id == application(id.Name):
		return finding.New(finding.ObjectConflict, "%s would each get an Application named %s", who, id.Name).
			WithHint("rename a cluster, its namespace, or a hub folder; list a folder that only registers another's cluster under hub")
	case len(versions) > 1:
		return finding.New(finding.ObjectConflict, "%s render %s differently", who, id).On(id).
			WithHint("give each its own name, or move the object to a hub folder")
	default:
		return finding.Warn(finding.ObjectShared, "%s each render %s", who, id).On(id).
			WithHint("move it to a folder listed under hub in slipway.yaml")
	}
}
