package hypershift

import (
	"encoding/json"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/run/finding"
)

const (
	sshKeyName = "id_rsa.pub"
	// The last minor version that OpenShiftSDN works with, and the first that has capacity reservations.
	lastSDN, firstReservation = 10, 19
)

// validateCluster makes the checks of HyperShift's webhook, and those that its controller makes before it installs anything.
func validateCluster(f *provider.Folder, cluster object.Object) []finding.Finding {
	findings := slices.Concat(overwritten(f, cluster), checkNetworks(cluster), checkNetworkType(cluster), checkPlatform(cluster),
		checkVMPatch(cluster), missingKey(f, cluster, sshKey(cluster), sshKeyName))
	for _, ref := range trustBundles(cluster) {
		findings = append(findings, missingKey(f, cluster, ref, "ca-bundle.crt")...)
	}
	return findings
}

func validatePool(f *provider.Folder, pool object.Object) []finding.Finding {
	cluster := f.Find(clusterRef(pool).To)
	findings := slices.Concat(poolSkew(pool, cluster), poolArch(pool, cluster),
		checkVMPatch(pool), checkConfig(f, pool), checkTuning(f, pool))
	path := []string{"spec", "management", "replace"}
	replace := pool.Map(path...)
	if !inPlace(pool) && replace.String("strategy") == "RollingUpdate" && replace["rollingUpdate"] == nil {
		findings = append(findings, provider.Refused(pool, path, "the strategy RollingUpdate needs rollingUpdate").
			WithHint("set its maxSurge and maxUnavailable, or leave out replace"))
	}
	path = []string{"spec", "platform", "aws", "placement", "capacityReservation"}
	if n := minorOf(cluster); n > 0 && n < firstReservation && pool.Get(path...) != nil {
		findings = append(findings, provider.Refused(pool, path,
			"capacityReservation needs a HostedCluster at 4.%d or later", firstReservation))
	}
	return findings
}

func checkNetworkType(cluster object.Object) []finding.Finding {
	path := []string{"spec", "networking", "networkType"}
	if cluster.String(path...) != "OpenShiftSDN" || minorOf(cluster) <= lastSDN ||
		platformOf(cluster) == "PowerVS" || skipsReleaseChecks(cluster) {
		return nil
	}
	return []finding.Finding{provider.Refused(cluster, path, "HyperShift refuses OpenShiftSDN after 4.%d", lastSDN).
		WithHint("use OVNKubernetes")}
}

// checkPlatform leaves a cluster with no services to the schema, which refuses it.
func checkPlatform(cluster object.Object) []finding.Finding {
	services, platform := servicesOf(cluster), platformOf(cluster)
	if len(services) == 0 {
		return nil
	}
	findings := sharedHostnames(cluster, services)
	path := []string{"spec", "platform", strings.ToLower(platform)}
	if slices.Contains([]string{"AWS", "Azure", "Agent"}, platform) && cluster.Get(path...) == nil {
		findings = append(findings, provider.Refused(cluster, path, "the platform %s needs %s", platform, strings.Join(path, ".")))
	}
	if platform == "AWS" {
		findings = append(findings, awsServices(cluster, services)...)
	}
	return findings
}

// checkVMPatch checks the JSON patch that a KubeVirt cluster or pool applies to its virtual machines.
func checkVMPatch(o object.Object) []finding.Finding {
	path := annotation("kubevirt-vm-jsonpatch")
	text, isSet := o.Get(path...).(string)
	if !isSet || platformOf(o) != "KubeVirt" {
		return nil
	}
	incomplete := func(op object.Object) bool {
		_, hasValue := op["value"]
		return op.String("op") == "" || op["path"] == nil || op["op"] != "remove" && !hasValue
	}
	var ops []object.Object
	if json.Unmarshal([]byte(text), &ops) == nil && !slices.ContainsFunc(ops, incomplete) {
		return nil
	}
	return []finding.Finding{provider.Refused(o, path,
		"kubevirt-vm-jsonpatch must be a JSON list of operations, each with op, path and, except for remove, value")}
}

// missingKey checks a Secret or ConfigMap that is in Git. One with no keys is taken to be filled in on the hub.
func missingKey(f *provider.Folder, from object.Object, ref object.Reference, key string) []finding.Finding {
	keys := f.Find(ref.To).DataKeys()
	if len(keys) == 0 || slices.Contains(keys, key) {
		return nil
	}
	return []finding.Finding{provider.Refused(from, ref.Path,
		"the %s %s has no key %s, which HyperShift reads", ref.To.Kind.Name, ref.To.Name, key)}
}
