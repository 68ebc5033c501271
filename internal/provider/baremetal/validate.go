package baremetal

import (
	"cmp"
	"encoding/json"
	"net"
	"regexp"
	"slices"
	"strconv"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/run/finding"
)

// validateInstance makes the checks of SiteConfig's webhook. It leaves a required field that is absent to the schema.
func validateInstance(_ *provider.Folder, o object.Object) []finding.Finding {
	findings := validatePart(o, o.Map("spec"), "spec")
	roles := map[string]int{}
	for i, node := range o.Maps("spec", "nodes") {
		findings = append(findings, validatePart(o, node, "spec", "nodes", strconv.Itoa(i))...)
		roles[cmp.Or(node.String("role"), "master")]++
	}
	if want := rolesWanted(o.String("spec", "clusterType"), roles["master"], roles["arbiter"]); want != "" && o.Get("spec", "nodes") != nil {
		findings = append(findings, provider.Refused(o, []string{"spec", "nodes"}, "%s; the roles are %d master and %d arbiter",
			want, roles["master"], roles["arbiter"]).WithHint("a node with no role is a master"))
	}
	path := []string{"spec", "reinstall", "generation"}
	if generation := o.String(path...); generation != "" && !generationPattern.MatchString(generation) {
		findings = append(findings, provider.Refused(o, path,
			"a reinstall's generation has at most 153 lower-case letters, digits and inner dashes"))
	}
	return findings
}

var generationPattern = regexp.MustCompile(`^[a-z0-9]([-a-z0-9]{0,151}[a-z0-9])?$`)

// validatePart checks the fields that a ClusterInstance's spec and its nodes have alike.
func validatePart(o, part object.Object, path ...string) []finding.Finding {
	var findings []finding.Finding
	if refs, isSet := part["templateRefs"].([]any); isSet && len(refs) == 0 {
		findings = append(findings, provider.Refused(o, slices.Concat(path, []string{"templateRefs"}), "templateRefs is empty"))
	}
	for _, field := range []string{"installConfigOverrides", "ignitionConfigOverride", "installerArgs"} {
		if text := part.String(field); text != "" && !json.Valid([]byte(text)) {
			findings = append(findings, provider.Refused(o, slices.Concat(path, []string{field}), "%s is not JSON", field))
		}
	}
	return findings
}

// rolesWanted returns the rule of a type of cluster that its nodes break, or "".
func rolesWanted(clusterType string, masters, arbiters int) string {
	switch {
	case clusterType == "HighlyAvailableArbiter" && (masters < 2 || arbiters < 1):
		return "a cluster with an arbiter needs two masters and an arbiter"
	case clusterType != "HighlyAvailableArbiter" && arbiters > 0:
		return "an arbiter needs the clusterType HighlyAvailableArbiter"
	case clusterType == typeHosted && masters > 0:
		return "a cluster with a hosted control plane has no master"
	case clusterType == "SNO" && masters != 1:
		return "a single-node cluster needs exactly one master"
	case clusterType != typeHosted && masters == 0:
		return "a cluster needs a master"
	default:
		return ""
	}
}

func validateInstall(_ *provider.Folder, o object.Object) []finding.Finding {
	path := []string{"spec", "networking", "userManagedNetworking"}
	platform, userManaged := o.String("spec", "platformType"), o.Get(path...)
	masters, _ := o.Int("spec", "provisionRequirements", "controlPlaneAgents")
	workers, _ := o.Int("spec", "provisionRequirements", "workerAgents")
	var f finding.Finding
	switch {
	case masters == 1 && platform == "BareMetal":
		f = provider.Refused(o, []string{"spec", "platformType"},
			"a cluster with one control plane node cannot have the platformType BareMetal")
	case masters == 1 && (workers == 0 || platform == "") && userManaged == false:
		f = provider.Refused(o, path, "a cluster with one control plane node needs userManagedNetworking")
	case platform == "None" && userManaged == false, platform == "BareMetal" && userManaged == true:
		f = provider.Refused(o, path, "userManagedNetworking cannot be %v with the platformType %s", userManaged, platform)
	default:
		return nil
	}
	return []finding.Finding{f}
}

func validateInfraEnv(_ *provider.Folder, o object.Object) []finding.Finding {
	path := []string{"spec", "osImageVersion"}
	if o.String(path...) == "" || o.Get("spec", "clusterRef") == nil {
		return nil
	}
	return []finding.Finding{provider.Refused(o, path,
		"the hub refuses osImageVersion beside clusterRef, until the cluster is installed").AsWarning()}
}

func validateHost(_ *provider.Folder, o object.Object) []finding.Finding {
	path := []string{"spec", "bootMACAddress"}
	if _, err := net.ParseMAC(o.String(path...)); err == nil || o.String(path...) == "" {
		return nil
	}
	return []finding.Finding{provider.Refused(o, path, "bootMACAddress %q is not a MAC address", o.String(path...))}
}
