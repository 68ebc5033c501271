package migration

import (
	"context"
	"slices"

	"slipway.dev/slipway/apis/v1alpha1"
)

const unpublished = "the Fleet has published nothing yet"

// scope is what a Migration for some clusters passes to its runs. It is empty for one of the whole Fleet.
type scope struct {
	folders, hosted []string
	// blocker is why the scope is not known yet.
	blocker string
}

func (r *reconciler) scopeOf(ctx context.Context, m *v1alpha1.Migration, f *v1alpha1.Fleet) (s scope, err error) {
	if len(m.Spec.Clusters) == 0 {
		return s, nil
	}
	folders, blocker, err := r.foldersOf(ctx, m, f)
	for _, each := range folders {
		s.folders, s.hosted = append(s.folders, each.path), append(s.hosted, each.hosted...)
	}
	s.blocker = blocker
	return s, err
}

// foldersOf returns the published folders that a Migration applies to, or why they are not known.
func (r *reconciler) foldersOf(ctx context.Context, m *v1alpha1.Migration, f *v1alpha1.Fleet) ([]folder, string, error) {
	if f.Status.RenderedCommit == "" {
		return nil, unpublished, nil
	}
	all, err := r.branches.Of(ctx, f)
	if err != nil || len(m.Spec.Clusters) == 0 {
		return all, "", err
	}
	var folders []folder
	for _, name := range m.Spec.Clusters {
		i := slices.IndexFunc(all, func(each folder) bool { return each.app == name })
		if i < 0 {
			return nil, "the Fleet has published no cluster " + name, nil
		}
		folders = append(folders, all[i])
	}
	return folders, "", nil
}
