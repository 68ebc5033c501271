package cli_test

import (
	"errors"
	"io"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"

	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/repo/configschema"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

// editorSchemas are what `schemas editor` writes, by kind.
type editorSchemas map[string]*jsonschema.Schema

func newEditorSchemas(t *testing.T) editorSchemas {
	t.Helper()
	dir := t.TempDir()
	drive.Run(t, "schemas", "editor", dir).Expect(t, 0, "$schema=.slipway/fleetconfig.schema.json", "$schema=../.slipway/customization.schema.json")
	return editorSchemas{"FleetConfig": compile(t, dir, configschema.ConfigSchema), "Customization": compile(t, dir, configschema.CustomizationSchema)}
}

func compile(t *testing.T, dir, name string) *jsonschema.Schema {
	t.Helper()
	schema, err := jsonschema.NewCompiler().Compile(filepath.Join(dir, name))
	fixture.Must(t, err)
	return schema
}

func validate(t *testing.T, schema *jsonschema.Schema, text string) error {
	t.Helper()
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document any
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return nil
		}
		fixture.Must(t, err)
		if err := schema.Validate(document); err != nil {
			return err
		}
	}
}

// agree fails the test unless the schema and slipway both take a file, or both refuse it.
func (s editorSchemas) agree(t *testing.T, valid bool, files fixture.Files) {
	t.Helper()
	name, kind := files.Names()[0], "Customization"
	if name == config.File {
		kind = "FleetConfig"
	}
	repo := files.With(fixture.Files{"installer-sample/manifests/a.yaml": "a: b"}).Dir(t)
	_, findings, err := config.Load(source.New(tree.Folder(repo)))
	fixture.Must(t, err)
	if err := validate(t, s[kind], files[name]); (err == nil) != valid || finding.HasError(findings) == valid {
		t.Errorf("valid should be %t for\n%sThe schema says: %v\nslipway says: %+v", valid, files[name], err, findings)
	}
}

func resourcePatch(target, op string) fixture.Files {
	return fixture.Customization("c", "  resourcePatches: [{target: "+target+", patches: ["+op+"]}]")
}

func TestEditorSchemasTakeWhatSlipwayTakes(t *testing.T) {
	schemas := newEditorSchemas(t)
	for _, fields := range []string{
		"", "hold:\nrules:\nregistration:\nschemas:", "registration: {import: , clusterSelector: {matchLabels: }}",
		"destroy: [ManagedCluster/old, ManagedCluster//older]", "rules: {patch-unmatched: off, build-failed: error}",
		`clusters: ["clusters/*"]
exclude: []
hub: ["hub/*"]
hold: []
customizations: ["customizations/**"]
schemas: schemas
installerSample: installer-sample
registration: {clusterSelector: {}, import: auto, clusterSet: prod, syncLabels: true, addons: [policyController]}
destroy: [ClusterDeployment/old/old]
release: []
rules: {patch-unmatched: error}
waivers: [{rule: immutable-field, cluster: clusters/a, field: /spec/baseDomain}]`,
	} {
		schemas.agree(t, true, fixture.Config(fields))
	}
	for _, spec := range []string{
		"", "  priority: -5", "  clusterSelector: {matchExpressions: [{key: a, operator: Exists}, {key: b, operator: In, values: [c]}]}",
		`  priority: 0
  clusterSelector: {matchLabels: {tier: prod}}
  resourcePatches: [{target: {group: hive.openshift.io, kind: MachinePool}, patches: [{op: replace, path: /spec/replicas, value: 6}]}]
  installConfigPatches: [{op: replace, path: "/compute/[name=worker]/replicas", value: 6}]
  installerManifestPatches:
  - manifestSelector: {glob: "cluster-api/*/*machine*.yaml"}
    patches: [{op: add, path: /metadata/labels, value: {team: blue}}]`,
	} {
		schemas.agree(t, true, fixture.Customization("c", spec))
	}
	for _, op := range []string{"", "{op: remove, path: /a}", "{op: add, path: /a, value: null}", `{op: test, path: /a, valueJSON: "1"}`, "{op: move, from: /a, path: /b}"} {
		schemas.agree(t, true, resourcePatch("{kind: A}", op))
	}
	for _, target := range []string{"{labelSelector: a=b}", "{labelSelector: {matchLabels: {a: b}}}"} {
		schemas.agree(t, true, resourcePatch(target, ""))
	}
}

func TestEditorSchemasRefuseWhatSlipwayRefuses(t *testing.T) {
	schemas := newEditorSchemas(t)
	for _, fields := range []string{
		"cluster: [a]", "clusters: a", "hold: [1]", "destroy: [old]", "release: [clusters/old]",
		"rules: {patch-unmached: off}", "rules: {patch-unmatched: fatal}", "rules: {patch-unmatched: false}", "rules: {cluster-destroyed: off}",
		"waivers: [{rule: cluster-destroyed, cluster: a}]", "waivers: [{rule: install-only}]", "waivers: [{cluster: a}]",
		"waivers: [{rule: install-only, cluster: a, field: spec.x}]", "waivers: [{rule: install-only, cluster: a, why: b}]",
		"registration: {import: manual}", "registration: {addons: [policy]}", `registration: {syncLabels: "true"}`,
		"registration: {clusterSelector: {tier: prod}}",
	} {
		schemas.agree(t, false, fixture.Config(fields))
	}
	for _, spec := range []string{
		"  priority: high", "  priority: 1.5", "  priority: 3000000000", "  patches: []", "  clusterSelector: {matchLabels: {a: 1}}",
		"  clusterSelector: {matchExpressions: [{key: a, operator: Is}]}", "  clusterSelector: {matchExpressions: [{key: a, operator: In}]}",
		"  resourcePatches: [{patches: []}]", "  installerManifestPatches: [{patches: []}]", `  installerManifestPatches: [{manifestSelector: {glob: ""}}]`,
	} {
		schemas.agree(t, false, fixture.Customization("c", spec))
	}
	for _, op := range []string{
		"{op: set, path: /a, value: 1}", "{path: /a}", "{op: remove}", "{op: add, path: /a}", "{op: copy, path: /a}",
		`{op: add, path: /a, value: 1, valueJSON: "1"}`, "{op: add, path: /a, valueJSON: 1}", "{op: remove, path: /a, to: /b}",
	} {
		schemas.agree(t, false, resourcePatch("{kind: A}", op))
	}
	for _, target := range []string{"{}", "{namespace: a}", "{labelSelector: [a]}", "{labelSelector: {a: b}}"} {
		schemas.agree(t, false, resourcePatch(target, ""))
	}
	schemas.agree(t, false, fixture.Config("").Edit(config.File, "v1alpha1", "v1"))
	schemas.agree(t, false, fixture.Config("").Edit(config.File, "kind: FleetConfig", ""))
	schemas.agree(t, false, fixture.Customization("c", "").Edit("customizations/c.yaml", "{name: c}", "{}"))
}

func TestEditorSchemasTakeTheExamplesAndTheManual(t *testing.T) {
	schemas, samples := newEditorSchemas(t), fixture.Read(t, fixture.Root(t, "examples/fleet"))
	for page, text := range fixture.Read(t, fixture.Root(t, "docs")) {
		for i, block := range strings.Split(text, "```yaml\n")[1:] {
			samples[page+strings.Repeat("+", i)], _, _ = strings.Cut(block, "```")
		}
	}
	for kind, schema := range schemas {
		found := 0
		for name, text := range samples {
			if strings.Contains(text, "apiVersion: slipway.dev/v1alpha1\nkind: "+kind+"\n") {
				found++
				if err := validate(t, schema, text); err != nil {
					t.Errorf("%s: %v", name, err)
				}
			}
		}
		if found < 2 {
			t.Errorf("found %d samples of a %s, want the example's and the manual's", found, kind)
		}
	}
}

func TestEditorSchemasDescribeEveryField(t *testing.T) {
	var visit func(at string, s *jsonschema.Schema)
	visit = func(at string, s *jsonschema.Schema) {
		if items, ok := s.Items.(*jsonschema.Schema); ok {
			s = items
		}
		for name, field := range s.Properties {
			if field.Description == "" {
				t.Errorf("%s.%s has no description", at, name)
			}
			visit(at+"."+name, field)
		}
	}
	for kind, schema := range newEditorSchemas(t) {
		visit(kind, schema)
	}
}

func TestInitSetsEditorsUp(t *testing.T) {
	dir := t.TempDir()
	drive.Run(t, "init", dir).Expect(t, 0)
	files, comment := fixture.Read(t, dir), regexp.MustCompile(`^# yaml-language-server: \$schema=(.+)`)
	for _, name := range []string{config.File, "customizations/dev.yaml"} {
		named := comment.FindStringSubmatch(files[name])
		if named == nil {
			t.Fatalf("%s names no schema", name)
		}
		fixture.Must(t, validate(t, compile(t, dir, path.Join(path.Dir(name), named[1])), files[name]))
	}

	existing := fixture.Hive("a")
	dir = existing.Dir(t)
	drive.Run(t, "init", dir).Expect(t, 0)
	files = fixture.Read(t, dir)
	fixture.Same(t, "an existing repo, but for slipway.yaml", existing, files.Without(config.File))
	fixture.Same(t, "whether its slipway.yaml names a schema", false, comment.MatchString(files[config.File]))

	dir = fixture.Files{configschema.ConfigSchema: "mine"}.Dir(t)
	drive.Run(t, "init", dir).Expect(t, 0, "clusters/dev")
	fixture.Same(t, "a schema that was there", "mine", fixture.Read(t, dir)[configschema.ConfigSchema])
	drive.Run(t, "schemas", "editor", filepath.Join(dir, "missing")).Expect(t, 2, "folder")
}
