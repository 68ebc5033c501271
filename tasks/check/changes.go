package check

import (
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/util/version"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/provider/capi"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/lock"
	"slipway.dev/slipway/internal/text/english"
)

// Previous returns the version of an object that the hub has, or nil if there is none or it has this digest.
type Previous func(item fleet.Item) (object.Object, error)

// changes runs the rules that compare an object with its previous version, whichever folder that was in.
func (c *Checker) changes(f *fleet.Folder) error {
	for i, o := range f.Objects {
		old, err := c.previous(f.After.Objects[i])
		if err != nil {
			return err
		}
		if old == nil {
			continue
		}
		findings := append(downgrade(old, o), skippedMinor(old, o)...)
		// Across a provider's API versions fields have other names, which only the hub can convert.
		if old = capi.Like(old, o); old.APIVersion() == o.APIVersion() {
			validator, err := c.schemas.For(o, f.Objects)
			if err != nil {
				return err
			}
			if findings = slices.Concat(findings, frozenByHive(old, o), frozenByCAPI(old, o)); validator != nil {
				findings = append(findings, validator.Update(old, o)...)
			}
		}
		for _, found := range findings {
			if found.IsError() {
				found.Hint = strings.TrimLeft(found.Hint+"\nif the hub never took the old value, add to the waivers in slipway.yaml:\n  - "+
					finding.Waiver(found.Rule, f.Path, found.Field), "\n")
			}
			f.Passing = append(f.Passing, found)
		}
	}
	return nil
}

func immutable(o object.Object, path []string) finding.Finding {
	return finding.New(finding.ImmutableField, "%s of %s cannot change: the hub would refuse the update", object.Pointer(path...), english.A(o.Kind().Name)).On(o.ID(), path...)
}

func allImmutable(o object.Object, paths [][]string, hint string) []finding.Finding {
	var findings []finding.Finding
	for _, path := range paths {
		findings = append(findings, immutable(o, path).WithHint("%s", hint))
	}
	return findings
}

// frozenByCAPI has what Cluster API's webhooks refuse. Its providers do the same for their templates.
func frozenByCAPI(old, o object.Object) []finding.Finding {
	switch kind := o.Kind(); {
	case kind.Group == capi.Group && kind != capi.Cluster:
		return allImmutable(o, object.Changed(old, o, "spec", "clusterName"), "")
	case (kind.Group == capi.GroupInfrastructure || kind.Group == capi.GroupControlPlane) && strings.HasSuffix(kind.Name, "Template"):
		return allImmutable(o, object.Changed(old, o, "spec", "template", "spec"), "give the changed template a new name, and refer to that")
	default:
		return nil
	}
}

// downgrade leaves Hive out: its version is only the one to install.
func downgrade(old, o object.Object) []finding.Finding {
	path, was := providers.RunningVersion(old)
	_, is := providers.RunningVersion(o)
	if !provider.Older(is, was) {
		return nil
	}
	return []finding.Finding{finding.New(finding.VersionDowngrade, "a running %s goes from %s back to %s", o.Kind().Name, was, is).On(o.ID(), path...)}
}

// skippedMinor leaves out a Cluster's topology, whose ClusterClass may allow a chain of upgrades.
func skippedMinor(old, o object.Object) []finding.Finding {
	if o.Kind() != (object.Kind{Group: capi.GroupControlPlane, Name: "KubeadmControlPlane"}) {
		return nil
	}
	path, was := providers.RunningVersion(old)
	_, is := providers.RunningVersion(o)
	from, errFrom := version.ParseGeneric(was)
	to, errTo := version.ParseGeneric(is)
	if errFrom != nil || errTo != nil || to.LessThan(version.MajorMinor(from.Major(), from.Minor()+2)) {
		return nil
	}
	return []finding.Finding{finding.New(finding.ImmutableField, "a KubeadmControlPlane cannot skip a minor version, from %s to %s: the hub would refuse the update", was, is).
		On(o.ID(), path...).WithHint("go to v%d.%d first, and let that upgrade finish", from.Major(), from.Minor()+1)}
}

// PreviousOf returns the previous objects of a run. read gives a file of a folder's last output.
func PreviousOf(run *fleet.Run, read func(folder, file string) (object.Object, error)) Previous {
	type place struct {
		folder string
		item   *fleet.Item
	}
	places := sync.OnceValue(func() map[object.ID]place {
		index := map[object.ID]place{}
		for _, f := range run.Folders {
			for i := range f.Before.OnHub() {
				index[f.Before.Objects[i].ID] = place{f.Path, &f.Before.Objects[i]}
			}
		}
		return index
	})
	return func(item fleet.Item) (object.Object, error) {
		was, known := places()[item.ID]
		if !known || was.item.Digest == item.Digest {
			return nil, nil //nolint:nilnil // a nil object is the answer
		}
		return read(was.folder, was.item.File)
	}
}

// PreviousIn returns the previous objects of a run from its output, or nil if that does not stand for the hub.
func PreviousIn(run *fleet.Run, output tree.Tree) Previous {
	if !run.Guarded {
		return nil
	}
	return PreviousOf(run, func(folder, file string) (object.Object, error) { return lock.ReadObject(output, folder+"/"+file) })
}
