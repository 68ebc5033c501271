package migration

import (
	"slices"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/capi"
	"slipway.dev/slipway/internal/provider/hypershift"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/lock"
	"slipway.dev/slipway/internal/run/rollout"
)

// folder describes one Application on a rendered branch.
type folder struct {
	path, app, digest string
	// behind is set if a rollout holds back a newer output.
	behind bool
	// hosted are NAMESPACE/NAME of its HostedClusters.
	hosted []string
	// clusterAPI is set if it has a Cluster API object, and old if one is at v1beta1.
	clusterAPI, old, hasCluster bool
}

func foldersIn(output tree.Tree) (folders []folder, err error) {
	l, err := lock.Read(output)
	if err != nil {
		return nil, err
	}
	kinds := capi.Kinds()
	for _, entry := range l.Clusters {
		f := folder{path: entry.Path, app: entry.App, digest: entry.Digest, behind: entry.Progress.Standing == rollout.Behind}
		for _, item := range entry.OnHub() {
			f.hasCluster = f.hasCluster || item.ID.Kind == object.FleetCluster
			if item.ID.Kind == hypershift.HostedCluster {
				f.hosted = append(f.hosted, item.ID.Namespace+"/"+item.ID.Name)
			} else if slices.Contains(kinds, item.ID.Kind) && !f.old {
				o, err := fleet.ReadObject(output, tree.Join(entry.Path, item.File))
				if err != nil {
					return nil, err
				}
				f.clusterAPI, f.old = true, capi.Old(o)
			}
		}
		folders = append(folders, f)
	}
	return folders, nil
}
