package check

import (
	"slices"
	"strconv"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/hive"
	"slipway.dev/slipway/internal/run/finding"
)

// frozenByHive has what Hive's webhooks refuse, which its CRDs do not show.
func frozenByHive(old, o object.Object) []finding.Finding {
	switch o.Kind() {
	case hive.ClusterDeployment:
		return frozenDeployment(old, o)
	case hive.MachinePool:
		paths := slices.Concat(object.Changed(old, o, "spec", "clusterDeploymentRef"), object.Changed(old, o, "spec", "name"))
		override, _ := o.Annotation("hive.openshift.io/override-machinepool-platform")
		if mutable, _ := strconv.ParseBool(override); !mutable {
			paths = append(paths, object.Changed(old, o, "spec", "platform")...)
		}
		return allImmutable(o, paths, "add a pool under a new name, and then remove this one")
	default:
		return nil
	}
}

func frozenDeployment(old, o object.Object) []finding.Finding {
	var findings []finding.Finding
	for _, path := range object.Changed(old, o, "spec") {
		switch {
		case len(path) > 1 && path[1] == "provisioning":
			findings = append(findings, finding.New(finding.InstallOnly, "%s applies to the next install only: a running cluster keeps what it has", object.Pointer(path...)).
				On(o.ID(), path...))
		case len(path) < 2 || !mayChange(old, o, path):
			findings = append(findings, immutable(o, path))
		}
	}
	return findings
}

func mayChange(old, o object.Object, path []string) bool {
	field := strings.Join(path[1:], ".") + "."
	under := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(field, prefix+".") })
	}
	switch path[1] {
	case "installed":
		return o.Get("spec", "installed") == true
	case "ingress":
		return len(o.List("spec", "ingress")) > 0
	case "clusterMetadata":
		return old.Get("spec", "installed") != true || under("clusterMetadata.metadataJSONSecretRef", "clusterMetadata.platform")
	case "clusterPoolRef":
		return under("clusterPoolRef.claimedTimestamp") || under("clusterPoolRef.claimName") && old.String("spec", "clusterPoolRef", "claimName") == ""
	default:
		return under("certificateBundles", "controlPlaneConfig", "preserveOnDelete", "powerState", "hibernateAfter", "installAttemptsLimit",
			"platform.agentBareMetal.agentSelector", "platform.aws.privateLink.additionalAllowedPrincipals", "platform.gcp.discardLocalSsdOnHibernate")
	}
}

func installedInGit(s *subject) []finding.Finding {
	var findings []finding.Finding
	for _, o := range s.objects.OfKind(hive.ClusterDeployment) {
		if o.Get("spec", "installed") == false {
			findings = append(findings, finding.New(finding.ImmutableField, "Hive sets installed to true after the install, and then refuses the false that is in Git").
				AsWarning().On(o.ID(), "spec", "installed").WithHint("leave the field out"))
		}
		if o.Get("spec", "installed") == true && len(o.Map("spec", "clusterMetadata")) == 0 {
			findings = append(findings, finding.New(finding.ImmutableField, "Hive refuses to update a ClusterDeployment that is installed but has no clusterMetadata").
				On(o.ID(), "spec", "installed").WithHint("leave the field out or, to adopt a running cluster, add spec.clusterMetadata"))
		}
	}
	return findings
}
