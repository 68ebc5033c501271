package config

import (
	"bytes"
	"testing"
	"unicode/utf8"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/hive"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// Whatever the configuration and the names, it gains the waiver and keeps all else, or the edit is refused.
func FuzzWaivers(f *testing.F) {
	for _, seed := range []string{
		"", "# only a comment", "~\n", "hub: [a] # b\n\n", "hub:\r\n- a\r\n", "waivers: # none\n", "waivers:\n  - {rule: a, cluster: b} # c\nhold: []\n---\n",
		`{"hub": ["a"]}`, "  schemas: |+\n    a\n\n", "schemas: |+\n  a\n\n", "hub: []\n...\n", "\xff\xfea\x00:\x00 \x001\x00 \x00#\x00",
	} {
		f.Add(seed, "clusters/a", "/spec/a~1b")
		f.Add(seed, "a, b: c/ü", "")
		f.Add(seed, "\x7f", "\u0085\ufffe")
	}
	f.Fuzz(func(t *testing.T, text, cluster, field string) {
		want := object.Parse([]byte(text))
		if !utf8.ValidString(cluster) || !utf8.ValidString(field) {
			return
		}
		edited, fault := withWaivers([]byte(text), []string{finding.Waiver(hive.RuleInstallOnly, cluster, field)})
		if fault != nil {
			return
		}
		if want == nil {
			want = object.Object{"apiVersion": "slipway.dev/v1alpha1", "kind": "FleetConfig"}
		}
		waiver := map[string]any{"rule": "install-only", "cluster": cluster}
		if field != "" {
			waiver["field"] = field
		}
		want["waivers"] = append(want.List("waivers"), waiver)
		if got := object.Parse(edited); !bytes.Equal(yamltext.ToJSON(got), yamltext.ToJSON(want)) {
			t.Fatalf("%q becomes %q, want %s", text, edited, yamltext.ToJSON(want))
		}
	})
}
