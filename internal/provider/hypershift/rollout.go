package hypershift

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// HyperShift rolls a pool when either of two hashes changes: that of its nodes' configuration, or that of its machine
// template. This file follows what goes into each.

// firstTLSProfile is the first minor version whose nodes take the API server's TLS profile.
const firstTLSProfile = 23

// configChange is whether the configuration of nodes changes. If Git does not show that, doubt says what it depends on.
type configChange struct {
	changed bool
	doubt   string
}

// nodeFields returns the fields of a cluster's spec that always go into the configuration of its nodes.
func nodeFields() []string {
	return []string{
		"pullSecret", "additionalTrustBundle", "imageContentSources", "configuration.proxy", "configuration.image",
		"networking.apiServer.advertiseAddress", "networking.apiServer.port",
	}
}

// differs reports whether any of the dotted fields of the spec differs. An empty value equals an absent one.
func differs(p provider.Pair, fields ...string) bool {
	return slices.ContainsFunc(fields, func(field string) bool {
		return len(object.Changed(p.Old, p.New, strings.Split("spec."+field, ".")...)) > 0
	})
}

func nodeConfig(c *provider.Change, pool, cluster provider.Pair) configChange {
	if pool.Differs(annotation("haproxy-image")...) ||
		releaseTag(pool.Old) != releaseTag(pool.New) || osStream(pool.Old) != osStream(pool.New) {
		return configChange{changed: true}
	}
	all := configChange{changed: contentsDiffer(c, pool, "config", machineConfigs)}
	for _, v := range []configChange{clusterConfig(c, cluster), tlsProfile(pool, cluster), tuning(c, pool, cluster)} {
		all.changed, all.doubt = all.changed || v.changed, cmp.Or(all.doubt, v.doubt)
	}
	return all
}

// osStream returns a pool's operating system, or "" for the default of its release.
func osStream(pool object.Object) string {
	name, n := pool.String("spec", "osImageStream", "name"), minorOf(pool)
	if name == "rhel-9" && n > 0 && n < provider.MinorOf5 || name == "rhel-10" && n >= provider.MinorOf5 {
		return ""
	}
	return name
}

func clusterConfig(c *provider.Change, cluster provider.Pair) configChange {
	// The machine network is among the addresses that bypass a proxy.
	proxy := cluster.New.Map("spec", "configuration", "proxy")
	proxied := proxy.String("httpProxy") != "" || proxy.String("httpsProxy") != ""
	if differs(cluster, nodeFields()...) || proxied && differs(cluster, "networking.machineNetwork") {
		return configChange{changed: true}
	}
	// Of the pull Secret and the trust bundle the name counts, and of the SSH key the text.
	oldID, newID := sshKey(cluster.Old).To, sshKey(cluster.New).To
	before, wasKnown := c.Pair(oldID).Old.Data(sshKeyName)
	after, isKnown := c.Pair(newID).New.Data(sshKeyName)
	switch {
	case wasKnown && isKnown:
		return configChange{changed: string(before) != string(after)}
	case oldID.Name != newID.Name:
		return configChange{changed: true}
	case wasKnown != isKnown || !reflect.DeepEqual(c.Old.Provider(oldID)["spec"], c.New.Provider(newID)["spec"]):
		return configChange{doubt: "the text of the SSH key changes"}
	default:
		return configChange{}
	}
}

func tlsProfile(pool, cluster provider.Pair) configChange {
	// The profiles' own fields are empty maps, so those count here.
	if !cluster.SpecDiffers("configuration.apiServer.tlsSecurityProfile") {
		return configChange{}
	}
	if minorOf(pool.New) == 0 {
		return configChange{doubt: "its release is 4.23 or later, whose nodes take the TLS profile"}
	}
	return configChange{changed: minorOf(pool.New) >= firstTLSProfile}
}

// tuning judges a pool's tuningConfig. Only what the Node Tuning Operator makes a MachineConfig of goes into the hash.
func tuning(c *provider.Change, pool, cluster provider.Pair) configChange {
	if slices.Contains(cluster.New.List("spec", "capabilities", "disabled"), any("NodeTuning")) {
		return configChange{}
	}
	all := func(configMap object.Object) []string {
		manifests, _ := manifestsIn(configMap, tuningKey)
		return encoded(manifests[:min(len(manifests), 1)])
	}
	booted := func(configMap object.Object) []string {
		return slices.DeleteFunc(all(configMap), func(text string) bool {
			return !strings.Contains(text, `"PerformanceProfile"`) && !strings.Contains(text, "[bootloader]")
		})
	}
	switch {
	case !contentsDiffer(c, pool, "tuningConfig", all):
		return configChange{}
	case contentsDiffer(c, pool, "tuningConfig", booted):
		return configChange{changed: true}
	default:
		return configChange{doubt: "its Tuned profiles include one that sets kernel arguments"}
	}
}

// machineConfigs returns what HyperShift hashes of a ConfigMap. It formats some kinds anew, and takes others as they are written.
func machineConfigs(configMap object.Object) []string {
	manifests, isYAML := manifestsIn(configMap, configKey)
	if !isYAML || slices.ContainsFunc(manifests, func(o object.Object) bool { return o.Kind().Group != "machineconfiguration.openshift.io" }) {
		return []string{configMap.String("data", configKey)}
	}
	return encoded(manifests)
}

func encoded(manifests object.Set) []string {
	texts := make([]string, len(manifests))
	for i, manifest := range manifests {
		texts[i] = string(yamltext.ToJSON(map[string]any(manifest)))
	}
	return texts
}

// contentsDiffer compares what read finds in the ConfigMaps that a field of a pool lists, whatever their names and order.
// One that is not in Git is known only by its name.
func contentsDiffer(c *provider.Change, pool provider.Pair, field string, read func(object.Object) []string) bool {
	contents := func(side func(provider.Pair) object.Object) []string {
		var texts []string
		for _, ref := range provider.RefsByName(side(pool), object.ConfigMap, field) {
			if configMap := side(c.Pair(ref.To)); configMap != nil {
				texts = append(texts, read(configMap)...)
			} else {
				texts = append(texts, ref.To.String())
			}
		}
		slices.Sort(texts)
		return texts
	}
	return !slices.Equal(
		contents(func(p provider.Pair) object.Object { return p.Old }),
		contents(func(p provider.Pair) object.Object { return p.New }))
}

// templateDiffers reports whether a pool's own part of its machine template changes. AWS tags are applied in place.
func templateDiffers(pool provider.Pair) bool {
	counts := func(path []string) bool { return !slices.Equal(path, tagsPath()) }
	return slices.ContainsFunc(object.Changed(pool.Old, pool.New, "spec", "platform"), counts) ||
		switched(pool, "AWS", "ec2-instance-metadata-http-tokens", "required") || vmPatchDiffers(pool)
}

// clusterTemplateDiffers reports whether a cluster's part of its pools' machine templates changes.
func clusterTemplateDiffers(cluster provider.Pair) bool {
	return differs(cluster, "platform.gcp.resourceLabels", "platform.azure.containerRegistry", "platform.openstack.identityRef") ||
		switched(cluster, "AWS", "aws-machine-public-ips", "true") || vmPatchDiffers(cluster)
}

// switched reports whether an annotation that a platform reads gains or loses a value.
func switched(p provider.Pair, platform, name, on string) bool {
	return platformOf(p.New) == platform && (p.Old.String(annotation(name)...) == on) != (p.New.String(annotation(name)...) == on)
}

func vmPatchDiffers(p provider.Pair) bool {
	return platformOf(p.New) == "KubeVirt" && p.Differs(annotation("kubevirt-vm-jsonpatch")...)
}
