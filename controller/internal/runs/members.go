package runs

import (
	"context"
	"errors"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/git/gitstore"
)

// Members finds the FleetClusters of a Fleet. They have no label for it, because a render does not know its Fleet.
type Members struct {
	*Runner
	branches *Branches[Published]
}

// NewMembers returns a Members that reads branches with r.
func NewMembers(r *Runner) *Members { return &Members{r, NewBranches(r, publishedIn)} }

// MemberSet is the set of a Fleet's Applications. Their FleetClusters have the same names.
type MemberSet struct {
	// All is set for the only Fleet, and Names for one of several.
	All   bool
	Names map[string]bool
}

// Has reports whether the FleetCluster of a name is the Fleet's.
func (r MemberSet) Has(name string) bool { return r.All || r.Names[name] }

// Of reads the lock on a Fleet's rendered branch, unless the Fleet is the only one.
func (m *Members) Of(ctx context.Context, f *v1alpha1.Fleet) (MemberSet, error) {
	var all v1alpha1.FleetList
	if err := m.List(ctx, &all, client.InNamespace(f.Namespace)); err != nil || len(all.Items) == 1 {
		return MemberSet{All: true}, err
	}
	published, err := m.Published(ctx, f)
	return MemberSet{Names: published.Applications}, err
}

// Published returns what the lock on a Fleet's rendered branch says. It is read once for each status.renderedCommit.
func (m *Members) Published(ctx context.Context, f *v1alpha1.Fleet) (Published, error) {
	published, err := m.branches.Of(ctx, f)
	if errors.Is(err, gitstore.ErrNoRef) {
		return Published{}, nil
	}
	return published, err
}
