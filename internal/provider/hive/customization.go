package hive

import (
	"slices"
	"strconv"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/hive/admission"
	"slipway.dev/slipway/internal/provider/hive/workdir"
	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/run/finding"
)

// The two lists of a ClusterDeploymentCustomization.
const (
	InstallConfigPatches = "installConfigPatches"
	ManifestPatches      = "installerManifestPatches"
)

// UsedElsewhere is the fact that a cluster refers to a ClusterDeploymentCustomization of another folder.
const UsedElsewhere = "usedElsewhere"

// MaxName is the longest name that Hive takes for a cluster or a customization.
const MaxName = admission.MaxName

// Customization is a ClusterDeploymentCustomization as Hive reads it.
type Customization struct {
	ID            object.ID
	InstallConfig []Entity
	Manifests     []ManifestPatch
	// Findings are what is wrong with it whatever it is applied to, those of its entities included.
	Findings []finding.Finding
}

// ManifestPatch is one entry of installerManifestPatches.
type ManifestPatch struct {
	// Glob is as written. Pattern is what CleanGlob makes of it, and empty if it cannot work.
	Glob, Pattern string
	At            object.Reference
	Entities      []Entity
}

// Invalid makes a finding on the entry's glob.
func (p *ManifestPatch) Invalid(format string, args ...any) finding.Finding {
	f := finding.New(RuleCustomizationInvalid, format, args...).Of(p.At)
	f.Message = "the glob " + strconv.Quote(p.Glob) + " " + f.Message
	return f
}

// ReadCustomization reads a ClusterDeploymentCustomization.
func ReadCustomization(o object.Object) *Customization {
	c := &Customization{ID: o.ID()}
	if len(o.Name()) > MaxName {
		c.Findings = append(c.Findings, finding.New(RuleCustomizationInvalid, "the name is over Hive's limit of %d characters", MaxName).
			On(c.ID, "metadata", "name"))
	}
	c.InstallConfig = c.entities(o.Maps("spec", InstallConfigPatches), "spec", InstallConfigPatches)
	for i, entry := range o.Maps("spec", ManifestPatches) {
		at := []string{"spec", ManifestPatches, strconv.Itoa(i)}
		p := ManifestPatch{
			Glob:     entry.String("manifestSelector", "glob"),
			At:       object.Reference{To: c.ID, Path: slices.Concat(at, []string{"manifestSelector", "glob"})},
			Entities: c.entities(entry.Maps("patches"), append(at, "patches")...),
		}
		var err error
		if p.Pattern, err = workdir.CleanGlob(p.Glob); err != nil {
			c.Findings = append(c.Findings, p.Invalid("%v", err))
		}
		c.Manifests = append(c.Manifests, p)
	}
	return c
}

func (c *Customization) entities(list []object.Object, at ...string) []Entity {
	if len(list) > limit.PatchOperations {
		c.Findings = append(c.Findings, finding.TooManyOperations(len(list)).On(c.ID, at...))
		return nil
	}
	entities := make([]Entity, len(list))
	for i, in := range list {
		entities[i] = readEntity(in, object.Reference{To: c.ID, Path: slices.Concat(at, []string{strconv.Itoa(i)})})
		c.Findings = append(c.Findings, entities[i].Findings...)
	}
	return entities
}
