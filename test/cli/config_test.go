package cli_test

import (
	"strings"
	"testing"

	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

func TestConfigInvalid(t *testing.T) {
	for want, files := range map[string]fixture.Files{
		`slipway.yaml:3 unknown field /cluster (did you mean "clusters"?)`: fixture.Config("cluster: [x]"),
		"slipway.yaml:3 /hold is a string, and must be a list":             fixture.Config("hold: clusters/a"),
		`slipway.yaml:4 the key "hold" is there twice`:                     fixture.Config("hold: []\nhold: []"),
		"slipway.yaml:3 /hub/0...not a valid glob":                         fixture.Config(`hub: ["a/["]`),
		"slipway.yaml:3 ...is not Kind/namespace/name":                     fixture.Config("destroy: [clusters/a]"),
		"slipway.yaml:4 ...both destroy and release":                       fixture.Config("destroy: [A/b/c]\nrelease: [A/b/c]"),
		"slipway.yaml:3 cluster-destroyed cannot be waived or lowered":     fixture.Config("rules: {cluster-destroyed: off}"),
		`slipway.yaml:3 there is no rule...did you mean "object-shared"`:   fixture.Config("waivers: [{rule: object-share, cluster: a}]"),
		"slipway.yaml:2 kind must be FleetConfig":                          fixture.Config("").Edit("slipway.yaml", "FleetConfig", "Fleet"),
		"slipway.yml:0 the configuration must be named slipway.yaml":       {"slipway.yml": ""},
		`slipway.yaml:3 no folder...fleet/*...under ..."clusters/*" (1)`:   fixture.Config(`clusters: ["fleet/*"]`),
		"slipway.yaml:3 the globs select both clusters/a and clusters/a/b": fixture.Config(`clusters: ["clusters/**"]`).With(fixture.Folder("clusters/a/b", fixture.Namespace("x"))),
		"c.yaml:5 unknown field /spec/clusterSelectors":                    fixture.Customization("c", "  clusterSelectors: {}"),
		"c.yaml:5 /spec/clusterSelector/matchLabels/v is a number...quote": fixture.Customization("c", "  clusterSelector: {matchLabels: {v: 4.20}}"),
		"c.yaml:6 the target is empty":                                     fixture.Customization("c", "  resourcePatches:\n  - target: {}\n    patches: []"),
		"c.yaml:8 add needs either value or valueJSON":                     fixture.PoolPatch("c", "", "{op: add, path: /a}"),
		"c.yaml:8 valueJSON is not one JSON value":                         fixture.PoolPatch("c", "", "{op: add, path: /a, valueJSON: '1 2'}"),
		"c.yaml:8 unknown field .../0/value… (put a colon and a space":     fixture.PoolPatch("c", "", "{op: add, path: /a, value:hunter2}"),
		"c.yaml:8 unknown field .../0/… (quote a value":                    fixture.PoolPatch("c", "", "{op: add, path: /a, value: a,hunter2}"),
		"c.yaml:8 move needs from":                                         fixture.PoolPatch("c", "", "{op: move, path: /a}"),
		"c.yaml:8 remove needs a path":                                     fixture.PoolPatch("c", "", "{op: remove}"),
		`c.yaml:8 op must be one of...did you mean "replace"`:              fixture.PoolPatch("c", "", "{op: replac, path: /a, value: 1}"),
		"c.yaml:1 apiVersion must be slipway.dev/v1alpha1":                 fixture.PoolPatch("c", "", fixture.SetReplicas("1")).Edit("customizations/c.yaml", "slipway.dev", "example.com"),
		"d.yaml:4 customizations/c.yaml:4 is also a Customization named":   fixture.PoolPatch("c", "", fixture.SetReplicas("1")).With(fixture.PoolPatch("d", "", fixture.SetReplicas("1")).Edit("customizations/d.yaml", "name: d", "name: c")),
	} {
		drive.Check(t, fixture.Hive("a").With(files)).ExpectFindings(t, "error config-invalid ..."+want)
	}
}

func TestOwnFilesAsPeopleSaveThem(t *testing.T) {
	clean := fixture.Hive("a", "b").With(fixture.Config("exclude: [./clusters/b/]"), fixture.PoolPatch("c", "", fixture.SetReplicas("9")))
	saved := clean.With(fixture.Files{"customizations/README.md": "a: b: c", "customizations/other.yaml": fixture.Namespace("not-ours")})
	for _, name := range []string{"slipway.yaml", "customizations/c.yaml"} {
		saved[name] = "\uFEFF" + strings.ReplaceAll("---\n# ünïcode\n---\n"+clean[name]+"---\n", "\n", "\r\n")
	}
	fixture.Same(t, "the output", drive.Render(t, clean).Without("slipway.lock"), drive.Render(t, saved).Without("slipway.lock"))
}
