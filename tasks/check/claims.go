package check

import (
	"slices"

	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
)

// duplicateClaims finds the objects that share a value which must be unique, such as two clusters with one DNS name.
func duplicateClaims(folders []*fleet.Folder) map[*fleet.Folder][]finding.Finding {
	type claimant struct {
		folder *fleet.Folder
		fleet.Claim
	}
	byValue := map[[2]string][]claimant{}
	for _, f := range folders {
		for _, c := range f.Desired().Claims {
			key := [2]string{c.What, c.Value}
			byValue[key] = append(byValue[key], claimant{f, c})
		}
	}
	found := map[*fleet.Folder][]finding.Finding{}
	for _, all := range byValue {
		for _, c := range all {
			// One object in two folders is a conflict of its own.
			i := slices.IndexFunc(all, func(other claimant) bool { return other.Object != c.Object })
			if i < 0 || len(c.folder.After.Objects) == 0 {
				continue
			}
			f := finding.New(finding.ObjectConflict, "%s has the %s %s, and so has %s of %s",
				c.Object, c.What, c.Value, all[i].Object, all[i].folder.Path).
				On(c.Object).WithHint("give each cluster its own %s", c.What)
			f.Field = c.Field
			if c.Likely || all[i].Likely {
				f = f.AsWarning()
			}
			found[c.folder] = append(found[c.folder], f)
		}
	}
	return found
}
