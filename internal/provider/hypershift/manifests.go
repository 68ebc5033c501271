package hypershift

import (
	"slices"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/text/english"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// The keys under which the ConfigMaps of a pool's config and tuningConfig hold their manifests.
const configKey, tuningKey = "config", "tuning"

// manifestsIn returns the documents under a key of a ConfigMap, and whether the text is YAML.
func manifestsIn(configMap object.Object, key string) (object.Set, bool) {
	text, err := yamltext.Parse(yamltext.Normalize([]byte(configMap.String("data", key))), limit.OtherOutput)
	if err != nil {
		return nil, false
	}
	var manifests object.Set
	for _, doc := range text.Docs {
		if value, _ := yamltext.Value(doc); value != nil {
			manifest, _ := value.(map[string]any)
			manifests = append(manifests, manifest)
		}
	}
	return manifests, true
}

func checkConfig(f *provider.Folder, pool object.Object) []finding.Finding {
	var findings []finding.Finding
	for _, ref := range provider.RefsByName(pool, object.ConfigMap, "config") {
		for _, found := range missingKey(f, pool, ref, configKey) {
			findings = append(findings, found.AsWarning().WithHint("HyperShift ignores the other keys"))
		}
		_, wrong := readManifests(f, pool, ref, configKey, "MachineConfig", "KubeletConfig", "ContainerRuntimeConfig",
			"ImageContentSourcePolicy", "ImageDigestMirrorSet", "ClusterImagePolicy")
		findings = append(findings, wrong...)
	}
	return findings
}

func checkTuning(f *provider.Folder, pool object.Object) []finding.Finding {
	var findings []finding.Finding
	profiles := 0
	for _, ref := range provider.RefsByName(pool, object.ConfigMap, "tuningConfig") {
		manifests, wrong := readManifests(f, pool, ref, tuningKey, "Tuned", "PerformanceProfile")
		findings = slices.Concat(findings, missingKey(f, pool, ref, tuningKey), wrong)
		if len(manifests) > 0 && manifests[0].Kind().Name == "PerformanceProfile" { // HyperShift reads only the first
			profiles++
		}
	}
	if profiles > 1 {
		findings = append(findings,
			provider.Refused(pool, []string{"spec", "tuningConfig"},
				"a NodePool takes one PerformanceProfile, and this one has %d", profiles))
	}
	return findings
}

// readManifests returns the manifests of a ConfigMap that a pool names, and the findings on those that are not of the kinds.
func readManifests(f *provider.Folder, pool object.Object, ref object.Reference, key string, kinds ...string) (object.Set, []finding.Finding) {
	manifests, isYAML := manifestsIn(f.Find(ref.To), key)
	if !isYAML {
		return nil, []finding.Finding{provider.Refused(pool, ref.Path, "the key %s of the ConfigMap %s is not YAML", key, ref.To.Name)}
	}
	var findings []finding.Finding
	for _, manifest := range manifests {
		switch kind := manifest.Kind().Name; {
		case kind == "": // it may be a template that is expanded on the hub
			findings = append(findings, provider.Refused(pool, ref.Path,
				"the ConfigMap %s holds a document with no kind", ref.To.Name).AsWarning())
		case !slices.Contains(kinds, kind):
			findings = append(findings, provider.Refused(pool, ref.Path, "the ConfigMap %s holds %s, which HyperShift does not take in %s",
				ref.To.Name, english.A(kind), ref.Path[1]).WithHint("it takes %s", strings.Join(kinds, ", ")))
		}
	}
	return manifests, findings
}
