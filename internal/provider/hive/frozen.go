package hive

import (
	"slices"
	"strconv"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/provider/hive/admission"
	"slipway.dev/slipway/internal/run/finding"
)

// frozenPool returns the edits that Hive's MachinePool webhook refuses.
func frozenPool(_ *provider.Folder, old, o object.Object) []finding.Finding {
	paths := slices.Concat(object.Changed(old, o, "spec", "clusterDeploymentRef"), object.Changed(old, o, "spec", "name"))
	if !platformIsMutable(o) {
		paths = append(paths, object.Changed(old, o, "spec", "platform")...)
	}
	return provider.Immutable(o, "add a pool under a new name, and then remove this one", paths...)
}

func platformIsMutable(pool object.Object) bool {
	override, _ := pool.Annotation("hive.openshift.io/override-machinepool-platform")
	mutable, _ := strconv.ParseBool(override)
	return mutable
}

// frozenDeployment returns the edits that Hive's ClusterDeployment webhook refuses.
func frozenDeployment(_ *provider.Folder, old, o object.Object) []finding.Finding {
	var findings []finding.Finding
	for _, path := range object.Changed(old, o, "spec") {
		if len(path) < 2 || path[1] != "provisioning" && !mayChange(old, o, path) {
			findings = append(findings, provider.Immutable(o, "", path)...)
		}
	}
	return findings
}

func mayChange(old, o object.Object, path []string) bool {
	field := strings.Join(path[1:], ".") + "."
	under := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(field, prefix+".") })
	}
	// Hive lets vSphere's older fields give way to infrastructure, once.
	zonal := []string{"spec", "platform", "vsphere", "infrastructure"}
	if under("platform.vsphere") && old.Map(zonal[:3]...) != nil && old.Get(zonal...) == nil && o.Get(zonal...) != nil {
		return true
	}
	switch path[1] {
	case "installed":
		return o.Get("spec", "installed") == true
	case "ingress":
		return len(o.List("spec", "ingress")) > 0
	case "clusterMetadata":
		return old.Get("spec", "installed") != true || under("clusterMetadata.metadataJSONSecretRef", "clusterMetadata.platform")
	case "clusterPoolRef":
		return under("clusterPoolRef.claimedTimestamp") ||
			under("clusterPoolRef.claimName") && old.String("spec", "clusterPoolRef", "claimName") == ""
	default:
		return under("certificateBundles", "controlPlaneConfig", "preserveOnDelete", "powerState", "hibernateAfter", "installAttemptsLimit",
			"platform.agentBareMetal.agentSelector", "platform.aws.privateLink.additionalAllowedPrincipals", "platform.gcp.discardLocalSsdOnHibernate")
	}
}

// installOnly warns of edits to spec.provisioning, which the ApplicationSet does not apply to an existing object.
func installOnly(_ *provider.Folder, old, o object.Object) []finding.Finding {
	if o.Kind() != ClusterDeployment || old.APIVersion() != o.APIVersion() {
		return nil
	}
	var findings []finding.Finding
	for _, path := range object.Changed(old, o, "spec", "provisioning") {
		findings = append(findings, finding.Warn(RuleInstallOnly,
			"%s applies to the next install only: a running cluster keeps what it has", object.Pointer(path...)).On(o.ID(), path...))
	}
	return findings
}

func validateDeployment(f *provider.Folder, o object.Object) []finding.Finding {
	findings := append(webhook(admission.ClusterDeployment)(f, o), validateInstalled(o)...)
	if o.String("spec", "hibernateAfter") == "" || o.Get("spec", "powerState") == nil || hibernating(o) {
		return findings
	}
	return append(findings, provider.Overwritten(o, "Hive carries out hibernateAfter by setting powerState to Hibernating",
		"leave out powerState or hibernateAfter", "spec", "powerState")...)
}

func validateInstalled(o object.Object) []finding.Finding {
	var f finding.Finding
	switch installed := o.Get("spec", "installed"); {
	case installed == false:
		f = finding.Warn(finding.ImmutableField,
			"Hive sets installed to true after the install, and then refuses the false that is in Git").
			WithHint("leave the field out")
	case installed == true && len(o.Map("spec", "clusterMetadata")) == 0:
		f = finding.New(finding.ImmutableField, "Hive refuses to update a ClusterDeployment that is installed but has no clusterMetadata").
			WithHint("leave the field out or, to adopt a running cluster, add spec.clusterMetadata")
	default:
		return nil
	}
	return []finding.Finding{f.On(o.ID(), "spec", "installed")}
}
