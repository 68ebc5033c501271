// Package rules is the rule registry: the rules that apply to every platform, followed by the providers' own.
package rules

import (
	"embed"
	"iter"
	"slices"

	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/run/finding"
)

//go:embed explain/*.md
var explanations embed.FS

func shared() []provider.Rule {
	return provider.Explain(explanations, []provider.Rule{{
		ID: finding.BuildFailed, Severity: finding.Error, Scope: provider.Source, Fixed: true,
		Summary: "kustomize fails, or gives nothing",
	}, {
		ID: finding.ConfigInvalid, Severity: finding.Error, Scope: provider.Source, Fixed: true,
		Summary: "slipway.yaml or a Customization is wrong",
	}, {
		ID: finding.RemoteInput, Severity: finding.Error, Scope: provider.Source, Fixed: true,
		Summary: "a remote input is not vendored, or a kustomization needs a plugin",
	}, {
		ID: finding.RenderUnstable, Severity: finding.Error, Scope: provider.Source, Fixed: true,
		Summary: "a chart's output changes from run to run",
	}, {
		ID: finding.LimitExceeded, Severity: finding.Error, Scope: provider.Source, Fixed: true,
		Summary: "the input is beyond one of the limits",
	}, {
		ID: finding.PatchFailed, Severity: finding.Error, Scope: provider.Source, Fixed: true,
		Summary: "a Customization's patch cannot apply",
	}, {
		ID: finding.ScalarMangled, Severity: finding.Warning, Scope: provider.Source,
		Summary: "an unquoted scalar changes value on the way",
	}, {
		ID: finding.SecretPlaintext, Severity: finding.Error, Scope: provider.AnyFolder, Check: plaintext,
		Summary: "a Secret or install-config holds a recognisable credential",
	}, {
		ID: finding.KindMisspelled, Severity: finding.Error, Scope: provider.AnyFolder, Check: misspelledKinds,
		Summary: "a kind or API group narrowly misses that of a supported platform",
	}, {
		ID: finding.SchemaInvalid, Severity: finding.Error, Scope: provider.HubFolder,
		Refused: true, Check: schemaInvalid,
		Summary: "the API server would refuse an object",
	}, {
		ID: finding.AdmissionRefused, Severity: finding.Error, Scope: provider.HubFolder, Refused: true, Check: validate,
		Summary: "a platform's webhook or controller would refuse an object",
	}, {
		ID: finding.VersionSkew, Severity: finding.Error, Scope: provider.Update, // the kinds' own checks report it
		Summary: "workers are too far from their control plane's version, or an upgrade skips a minor version",
	}, {
		ID: finding.NamespaceMissing, Severity: finding.Error, Scope: provider.HubFolder, Check: namespaceMissing,
		Summary: "an object that needs a namespace has none",
	}, {
		ID: finding.ArgoCDUnsafe, Severity: finding.Error, Scope: provider.HubFolder, Check: argoCDUnsafe,
		Summary: "Argo CD would hide, replace or re-create an object",
	}, {
		ID: finding.ReferenceMissing, Severity: finding.Error, Scope: provider.HubFolder, CrossChecks: references,
		Summary: "a reference to a customization, cluster or pool dangles; for a Secret, a warning",
	}, {
		ID: finding.ComponentInvalid, Severity: finding.Error, Scope: provider.HubFolder, Check: components,
		Summary: "a dependency cycle, an unknown dependency, or dependencies beside the user's own waves",
	}, {
		ID: finding.ImmutableField, Severity: finding.Error, Scope: provider.Update,
		Refused: true, CheckUpdate: immutableFields,
		Summary: "the change edits a field that the hub would refuse to update",
	}, {
		ID: finding.VersionDowngrade, Severity: finding.Error, Scope: provider.Update, CheckUpdate: downgrade,
		Summary: "the change lowers a running cluster's version",
	}, {
		ID: finding.ClusterDestroyed, Severity: finding.Error, Scope: provider.AllFolders, Fixed: true,
		Summary: "a change deletes a cluster, a pool, a host or what one needs, without consent",
	}, {
		ID: finding.ObjectConflict, Severity: finding.Error, Scope: provider.AllFolders, Check: duplicateObjects,
		Summary: "two folders render one hub object differently, or two clusters have one identity",
	}, {
		ID: finding.ObjectShared, Severity: finding.Warning, Scope: provider.AllFolders,
		Summary: "two folders render the same hub object",
	}, {
		ID: finding.SchemaMissing, Severity: finding.Warning, Scope: provider.AllFolders,
		Summary: "cluster objects or pools have no schema, so their fields are not checked",
	}, {
		ID: finding.PatchUnmatched, Severity: finding.Warning, Scope: provider.Repo,
		Summary: "a patch's target or a selector matches nothing in any cluster",
	}})
}

// registry is sorted by scope. It never changes.
var registry = func() []provider.Rule {
	all := shared()
	for _, p := range providers.All() {
		all = append(all, p.Rules()...)
	}
	slices.SortStableFunc(all, func(a, b provider.Rule) int { return int(a.Scope - b.Scope) })
	return all
}()

// All returns every rule, in the order of their scopes.
func All() []provider.Rule { return slices.Clone(registry) }

// IDs returns the id of every rule.
func IDs() iter.Seq[string] {
	ids := make([]string, len(registry))
	for i, rule := range registry {
		ids[i] = string(rule.ID)
	}
	return slices.Values(ids)
}

// Lookup returns the rule with an id, and whether there is one.
func Lookup(id finding.RuleID) (provider.Rule, bool) {
	i := slices.IndexFunc(registry, func(r provider.Rule) bool { return r.ID == id })
	if i < 0 {
		return provider.Rule{}, false
	}
	return registry[i], true
}
