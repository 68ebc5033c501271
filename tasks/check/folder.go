// Package check is the step that runs the rules: first on each folder alone, then on the fleet, where it
// decides which folders may be published.
package check

import (
	"cmp"
	"slices"
	"strings"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/object/schema"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/rules"
	"slipway.dev/slipway/internal/secret"
)

// Checker checks the folders of one repo. It is safe for concurrent use.
type Checker struct {
	config   *config.Config
	rules    []provider.Rule
	schemas  *schema.Set
	previous *Previous
	// Shared has the hub folders' objects. It must be set before any folder is checked.
	Shared fleet.Shared
}

// NewChecker returns a Checker. If previous is nil, the rules on updates do not run.
func NewChecker(repo *source.Repo, cfg *config.Config, previous *Previous) *Checker {
	return &Checker{config: cfg, rules: rules.All(), schemas: schema.NewSet(repo, cfg.SchemaFiles, cfg.HubCRDs), previous: previous}
}

// Folder runs the rules that need only one folder, and adds their findings to it.
// It returns an error only if something could not be read.
func (c *Checker) Folder(f *fleet.Folder) (err error) {
	if f.Objects == nil {
		return nil
	}
	// Any message may quote a value, as a schema's own can.
	defer func() { secret.Redact(f.Objects, f.AllFindings()) }()
	s, forHub := c.view(f), f.ForHub()
	f.After.HubCRDs = c.schemas.HubDigest(f.After.Kinds())
	var unread error
	defer func() { err = cmp.Or(err, unread) }()
	s.Shared = func(id object.ID) object.Object {
		if i, known := slices.BinarySearchFunc(f.After.Uses, id, object.ID.Compare); !known {
			f.After.Uses = slices.Insert(f.After.Uses, i, id)
		}
		o, err := c.Shared.Find(id)
		unread = cmp.Or(unread, err)
		return o
	}
	if forHub {
		if err := c.findSchemas(f, s); err != nil {
			return err
		}
		f.After.Provides = append(f.After.Provides, provides(s)...)
		f.After.Claims = claims(s)
		useReferences(s)
	}
	for _, rule := range c.rules {
		if rule.Check != nil && (forHub || rule.Scope == provider.AnyFolder) {
			f.Report(rule.Check(s)...)
		}
		if rule.CrossChecks != nil && forHub {
			addCrossChecks(f, s.Objects, rule.CrossChecks(s))
		}
	}
	f.After.Findings = finding.Sorted(f.After.Findings)
	f.After.Unchecked = append(f.After.Unchecked, slices.Compact(s.Unchecked)...)
	if !forHub || c.previous == nil {
		return nil
	}
	// What only an update looks up is not recorded, so that the lock does not depend on earlier commits.
	defer func(uses []object.ID) { f.After.Uses = uses }(slices.Clone(f.After.Uses))
	return c.updates(f, s)
}

func (c *Checker) view(f *fleet.Folder) *provider.Folder {
	s := &provider.Folder{Objects: f.Objects.Index(), Clusters: f.Clusters(), Sample: c.config.Sample, OwnWaves: f.OwnWaves}
	s.Namespaced = func(kind object.Kind) (bool, bool) { return c.schemas.Namespaced(kind, s.Objects.OfKind(object.CRD)) }
	for _, item := range f.After.Objects {
		s.Files = append(s.Files, f.Files[item.File])
	}
	return s
}

// findSchemas finds each object's schema, and records the kinds that have none.
func (c *Checker) findSchemas(f *fleet.Folder, s *provider.Folder) error {
	s.Schemas = map[object.ID]provider.Validator{}
	for _, o := range f.Objects {
		validator, err := c.schemas.For(o, s.Objects.OfKind(object.CRD))
		if err != nil {
			return err
		}
		if validator != nil {
			s.Schemas[o.ID()] = validator
		} else if kind := o.Kind().String(); !slices.Contains(f.After.Unchecked, kind) {
			f.After.Unchecked = append(f.After.Unchecked, kind)
		}
	}
	return nil
}

// provides returns what other folders may refer to, apart from the objects themselves.
func provides(s *provider.Folder) []object.ID {
	var ids []object.ID
	for _, o := range s.Objects.All {
		if secret, ok := o.Provides(); ok && o.Kind() != object.Secret {
			ids = append(ids, secret)
		}
		if o.Kind() == object.Namespace && o.String("metadata", "labels", v1alpha1.LabelPullSecret) == "true" {
			ids = append(ids, object.ID{Kind: object.Secret, Namespace: o.Name(), Name: v1alpha1.PullSecretName})
		}
		if facts := providers.Lookup(o.Kind()).Facts; facts != nil {
			ids = append(ids, facts(s, o)...)
		}
	}
	return ids
}

func claims(s *provider.Folder) []fleet.Claim {
	var all []fleet.Claim
	for _, o := range s.Objects.All {
		if claimsOf := providers.Lookup(o.Kind()).Claims; claimsOf != nil {
			for _, c := range claimsOf(s, o) {
				all = append(all, fleet.Claim{
					What: c.What, Value: c.Value, Likely: c.Likely, Object: o.ID(), Field: object.Pointer(c.Path...),
				})
			}
		}
	}
	return all
}

// useReferences records the objects of other folders that the folder refers to, so that a review shows their effects on it.
func useReferences(s *provider.Folder) {
	for _, o := range s.Objects.All {
		for _, ref := range providers.References(o) {
			if ref.To.Kind != object.Secret {
				s.Find(ref.To)
			}
		}
	}
}

func addCrossChecks(f *fleet.Folder, objects *object.Index, checks []finding.CrossCheck) {
	for _, check := range checks {
		// No other folder is expected to have an object in a namespace that this one renders.
		check.Local = objects.Find(object.ID{Kind: object.Namespace, Name: check.To.Namespace}) != nil
		f.After.CrossChecks = append(f.After.CrossChecks, check)
		if check.Kind == finding.Needs && providers.Lookup(check.To.Kind).PatchesReferrer {
			f.After.Unchecked = append(f.After.Unchecked, "the effect of "+check.To.String()+" on clusters of other folders")
		}
	}
}

// updates runs the rules that compare an object with its previous version, whichever folder that was in.
func (c *Checker) updates(f *fleet.Folder, s *provider.Folder) error {
	for i, o := range f.Objects {
		old, differs, err := c.previous.read(f.After.Objects[i])
		if err != nil {
			return err
		}
		if !differs {
			continue
		}
		if len(old) > 0 {
			old = providers.Like(old, o)
		}
		f.Losses, f.NewParts = append(f.Losses, lostByEdit(s.Objects, old, o)...), append(f.NewParts, newParts(s.Objects, old, o)...)
		for _, rule := range c.rules {
			if rule.CheckUpdate != nil && len(old) > 0 && !c.previous.places()[o.ID()].destroyed {
				f.ChangeFindings = append(f.ChangeFindings, rule.CheckUpdate(s, old, o)...)
			}
		}
	}
	if providers.AsksForUpgrade(f.Objects) {
		before, err := c.previous.objects(slices.Concat(f.Before.OnHub(), f.After.Objects), providers.BearsOnUpgrades)
		if err != nil {
			return err
		}
		f.ChangeFindings = append(f.ChangeFindings, rules.Upgrades(s, before)...)
	}
	for i, found := range f.ChangeFindings {
		if found.IsError() {
			f.ChangeFindings[i].Hint = strings.TrimLeft(found.Hint+"\nif the hub never took the old value, add to the waivers in slipway.yaml:\n  - "+
				finding.Waiver(found.Rule, f.Path, found.Field), "\n")
		}
	}
	return nil
}
