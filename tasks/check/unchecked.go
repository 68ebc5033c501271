package check

import (
	"slices"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
)

// reportMissingSchemas reports one warning for the whole fleet. Waivers still apply to each folder, and so does an error.
func (d *decider) reportMissingSchemas() {
	var all []string
	for _, f := range d.run.Folders {
		kinds := uncheckedKinds(f)
		if len(kinds) == 0 {
			continue
		}
		found := schemaMissing(kinds)
		found.Cluster = f.Path
		switch remaining := d.policy.Apply([]finding.Finding{found}); {
		case finding.HasError(remaining):
			d.add(f, remaining)
		case len(remaining) > 0:
			all = append(all, kinds...)
		}
	}
	if len(all) > 0 {
		d.run.Findings = append(d.run.Findings, schemaMissing(all))
	}
}

// uncheckedKinds returns the kinds of a folder's cluster objects and pools that have no schema.
func uncheckedKinds(f *fleet.Folder) []string {
	return slices.DeleteFunc(slices.Clone(f.After.Unchecked), func(text string) bool {
		var kind object.Kind
		kind.Name, kind.Group, _ = strings.Cut(text, ".")
		return !providers.IsCluster(kind) && !providers.IsPool(kind)
	})
}

func schemaMissing(kinds []string) finding.Finding {
	slices.Sort(kinds)
	return finding.Warn(finding.SchemaMissing, "there is no schema for %s, so a misspelled field or a wrong type goes unnoticed",
		strings.Join(slices.Compact(kinds), ", ")).
		WithHint("run `slipway schemas pull` with access to the hub, or `slipway schemas pull --from URL`, and commit the result")
}
