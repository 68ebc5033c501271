package hive

import (
	"maps"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/text/suggest"
)

// topKeys are the keys at the top of an install-config.
var topKeys = strings.Fields(`additionalTrustBundle additionalTrustBundlePolicy apiVersion arbiter baseDomain bootstrapInPlace
	capabilities compute controlPlane cpuPartitioningMode credentialsMode featureGates featureSet fips imageContentSources
	imageDigestSources kind metadata networking operatorPublishingStrategy platform proxy publish pullSecret sshKey`)

// topKey returns the key at the top of an install-config that Hive and the installer take a key for, or "".
// They decode with encoding/json, which ignores case.
func topKey(key string) string {
	if i := slices.IndexFunc(topKeys, func(name string) bool { return strings.EqualFold(name, key) }); i >= 0 {
		return topKeys[i]
	}
	return ""
}

// setConfig sets the install-config to a decoded document, with its top keys in their proper case.
func (in *Install) setConfig(document any) {
	written, _ := document.(map[string]any)
	in.written, in.Config = written, object.Object(maps.Clone(written))
	for _, key := range slices.Sorted(maps.Keys(written)) {
		if proper := topKey(key); proper != "" && in.Config[proper] == nil {
			delete(in.Config, key)
			in.Config[proper] = written[key]
		}
	}
}

// configKeys warns of near misses only, since every release adds keys.
func configKeys(in *Install) []finding.Finding {
	var findings []finding.Finding
	for key := range in.written {
		proper := topKey(key)
		if proper == key {
			continue
		}
		if proper != "" {
			findings = append(findings, invalidConfig("Hive reads the key %s as %s, but patches do not", key, proper).
				AsWarning().Of(in.InConfig(key)).WithHint("did you mean %q?", proper))
		} else if hint := suggest.DidYouMean(key, slices.Values(topKeys)); hint != "" {
			findings = append(findings, invalidConfig("Hive would silently drop the unknown key %s", key).
				AsWarning().Of(in.InConfig(key)).WithHint("%s", hint))
		}
	}
	return findings
}
