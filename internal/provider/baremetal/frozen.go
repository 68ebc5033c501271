package baremetal

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/run/finding"
)

// manifestFields returns the fields of a ClusterInstance, and of its nodes, that only act on the manifests it makes.
func manifestFields() []string {
	return []string{"extraAnnotations", "extraLabels", "suppressedManifests", "pruneManifests"}
}

// changedBeside returns the paths at which two maps differ once they have their defaults, apart from some of their fields.
func changedBeside(old, o, defaults object.Object, fields ...string) [][]string {
	complete := func(part object.Object) object.Object {
		all := object.Object{}
		maps.Copy(all, defaults)
		maps.Copy(all, part)
		maps.DeleteFunc(all, func(field string, _ any) bool { return slices.Contains(fields, field) })
		return all
	}
	return object.Changed(complete(old), complete(o))
}

// frozenInstance returns the edits that SiteConfig's webhook refuses even once the cluster is installed.
func frozenInstance(_ *provider.Folder, old, o object.Object) []finding.Finding {
	if held(old) {
		return nil
	}
	free := append(manifestFields(), "nodes", "clusterImageSetNameRef")
	generation := o.String("spec", "reinstall", "generation")
	reinstall := generation != "" && generation != old.String("spec", "reinstall", "generation")
	if reinstall {
		free = append(free, "reinstall")
	}
	defaults := object.Object{"networkType": "OVNKubernetes", "cpuPartitioningMode": "None", "cpuArchitecture": "x86_64"}
	var paths [][]string
	for _, path := range changedBeside(old.Map("spec"), o.Map("spec"), defaults, free...) {
		paths = append(paths, append([]string{"spec"}, path...))
	}
	before := nodesOf(old)
	for i, node := range o.Maps("spec", "nodes") {
		for _, path := range frozenNode(before.Map(node.String("hostName")), node, reinstall) {
			paths = append(paths, append([]string{"spec", "nodes", strconv.Itoa(i)}, path...))
		}
	}
	return provider.Immutable(o,
		"SiteConfig allows this only for a cluster that was created with holdInstallation, and is still held", paths...)
}

func frozenNode(old, node object.Object, reinstall bool) [][]string {
	if old == nil {
		return nil
	}
	free := manifestFields()
	if old["cpuArchitecture"] == nil || node["cpuArchitecture"] == nil {
		free = append(free, "cpuArchitecture")
	}
	if reinstall {
		free = append(free, "bmcAddress", "bootMACAddress", "rootDeviceHints")
	}
	defaults := object.Object{"role": "master", "bootMode": "UEFI", "automatedCleaningMode": "disabled"}
	return slices.DeleteFunc(changedBeside(old, node, defaults, free...), func(path []string) bool {
		return reinstall && slices.Equal(path, []string{"nodeNetwork", "interfaces"})
	})
}

// frozenInstall returns the edits that the assisted installer refuses. Git does not show whether an install has begun,
// so those that depend on it are warnings.
func frozenInstall(_ *provider.Folder, old, o object.Object) []finding.Finding {
	findings := provider.Immutable(o, "an image set does not upgrade a cluster: keep the one that it was installed from",
		object.Changed(old, o, "spec", "imageSetRef")...)
	if held(old) {
		return findings
	}
	for _, path := range changedBeside(old.Map("spec"), o.Map("spec"), nil, "imageSetRef", "clusterMetadata", "ignitionEndpoint") {
		when := "once the install has begun"
		if path[0] == "provisionRequirements" {
			when = "while the install runs"
		}
		findings = append(findings, mayBeFrozen(o, when, append([]string{"spec"}, path...)...))
	}
	return findings
}

func mayBeFrozen(o object.Object, when string, path ...string) finding.Finding {
	return finding.Warn(finding.ImmutableField, "the hub refuses a change to %s of the %s %s",
		object.Pointer(path...), o.Kind().Name, when).
		On(o.ID(), path...)
}

func frozenInfraEnv(_ *provider.Folder, old, o object.Object) []finding.Finding {
	paths := object.Changed(old, o, "spec", "clusterRef")
	if arch := []string{"spec", "cpuArchitecture"}; cmp.Or(old.String(arch...), "x86_64") != cmp.Or(o.String(arch...), "x86_64") {
		paths = append(paths, arch)
	}
	return provider.Immutable(o, "add an InfraEnv under a new name", paths...)
}

func frozenHost(_ *provider.Folder, old, o object.Object) []finding.Finding {
	var findings []finding.Finding
	if mac := []string{"spec", "bootMACAddress"}; old.String(mac...) != "" && !strings.EqualFold(old.String(mac...), o.String(mac...)) {
		findings = provider.Immutable(o, "add a host under a new name", mac)
	}
	_, detached := old.Annotation("baremetalhost." + groupMetal3 + "/detached")
	if bmc := []string{"spec", "bmc", "address"}; old.String(bmc...) != "" && old.String(bmc...) != o.String(bmc...) && !detached {
		findings = append(findings, mayBeFrozen(o, "unless the host is detached or still registering", bmc...))
	}
	if external := []string{"spec", "externallyProvisioned"}; old.Get(external...) != true && o.Get(external...) == true {
		findings = append(findings, mayBeFrozen(o, "unless the host is in the state available", external...))
	}
	return findings
}
