// Package check is the step that runs the rules: first on each folder alone, then on the fleet, where it
// decides which folders may be published.
package check

import (
	"slices"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/object/schema"
	"slipway.dev/slipway/internal/provider/hive"
	"slipway.dev/slipway/internal/provider/hive/workdir"
	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
)

// subject is all that a rule may look at.
type subject struct {
	objects object.Set
	// files are the objects' YAML, in the same order.
	files [][]byte
	// installs are the Hive clusters, and customizations the ClusterDeploymentCustomizations.
	installs       []*hive.Install
	customizations map[object.ID]*hive.Customization
	sample         workdir.Dir
	ownWaves       bool
}

// rule is a pure function of one folder.
type rule func(*subject) []finding.Finding

// hubRules apply to the folders that go to the hub.
func hubRules() []rule {
	return []rule{duplicateObjects, namespaceMissing, argoCDUnsafe, installedInGit, hiveCustomizations, pools, registrations, components, deprecated, eachInstall(installConfig),
		eachInstall(userManifests), eachInstall(credentialsModes), eachInstall(credentialsIncomplete)}
}

func eachInstall(check func(*subject, *hive.Install) []finding.Finding) rule {
	return func(s *subject) []finding.Finding {
		var findings []finding.Finding
		for _, in := range s.installs {
			findings = append(findings, check(s, in)...)
		}
		return findings
	}
}

// Checker checks the folders of one repo. It is safe for concurrent use.
type Checker struct {
	config   *config.Config
	schemas  *schema.Set
	previous Previous
}

// NewChecker makes a Checker. Without previous, the rules on changes do not run.
func NewChecker(repo *source.Repo, cfg *config.Config, previous Previous) *Checker {
	return &Checker{config: cfg, schemas: schema.NewSet(repo, cfg.SchemaFiles), previous: previous}
}

// Folder runs the rules that need only the one folder. The error is for the environment.
func (c *Checker) Folder(f *fleet.Folder) error {
	if f.Objects == nil {
		return nil
	}
	defer redact(f)
	if f.Report(plaintext(f.Objects)...); !f.ForHub() {
		return nil
	}
	s := c.subjectOf(f)
	for _, check := range hubRules() {
		f.Report(check(s)...)
	}
	f.After.Provides = append(f.After.Provides, provides(s)...)
	for _, link := range slices.Concat(references(s), poolLinks(s)) {
		// What belongs in a namespace of the folder's own is not expected from another folder.
		link.Local = f.Objects.Find(object.ID{Kind: object.Namespace, Name: link.To.Namespace}) != nil
		f.After.Links = append(f.After.Links, link)
		if link.Kind == fleet.Needs && link.To.Kind == hive.CustomizationKind {
			f.After.Unchecked = append(f.After.Unchecked, "the effect of "+link.To.String()+" on clusters of other folders")
		}
	}
	err := c.validate(f)
	if f.After.Findings = finding.Sorted(f.After.Findings); err == nil && c.previous != nil {
		err = c.changes(f)
	}
	return err
}

func (c *Checker) subjectOf(f *fleet.Folder) *subject {
	s := &subject{objects: f.Objects, installs: hive.Installs(f.Objects), customizations: map[object.ID]*hive.Customization{}, sample: c.config.Sample, ownWaves: f.OwnWaves}
	for _, o := range f.Objects.OfKind(hive.CustomizationKind) {
		s.customizations[o.ID()] = hive.ReadCustomization(o)
	}
	for _, item := range f.After.Objects {
		s.files = append(s.files, f.Files[item.File])
	}
	return s
}
