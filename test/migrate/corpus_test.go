package migrate_test

import (
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/capi"
	"slipway.dev/slipway/internal/yaml/yamltext"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/hub"
)

// substitute fills variables in as clusterctl would.
func substitute(files fixture.Files) fixture.Files {
	out := fixture.Files{}
	variable := regexp.MustCompile(`\$\{ ?(\w+) ?(?::[-=]((?:[^{}]|\{\})*))?\}`)
	for name, text := range files {
		out[name] = variable.ReplaceAllStringFunc(text, func(match string) string {
			switch m := variable.FindStringSubmatch(match); {
			case strings.HasSuffix(m[1], "NAMESPACE"):
				return "default"
			case m[2] != "":
				return strings.Trim(m[2], `"`)
			case strings.HasSuffix(m[1], "COUNT"):
				return "3"
			case strings.HasSuffix(m[1], "VERSION"):
				return "v1.33.0"
			case strings.HasSuffix(m[1], "CIDRS"):
				return "10.0.0.0/16"
			case strings.HasSuffix(m[1], "RESOURCES"):
				return "{}"
			default:
				return "x"
			}
		})
	}
	return out
}

// outputs returns the objects of each kustomization, by the real kustomize, and of each file that stands alone.
func outputs(t *testing.T, files fixture.Files) map[string]object.Set {
	all, dir := map[string]object.Set{}, files.Dir(t)
	for name, text := range files {
		if path.Base(name) == "kustomization.yaml" {
			built, err := exec.CommandContext(t.Context(), fixture.Root(t, "bin/tools/kustomize"), "build", "--load-restrictor", "LoadRestrictionsNone", filepath.Join(dir, path.Dir(name))).Output()
			fixture.Must(t, err)
			text = string(built)
		} else if strings.Count(name, "/") > 1 {
			continue
		}
		parsed, fault := yamltext.Parse([]byte(text), 1<<30)
		if fault != nil {
			t.Fatalf("%s: %v", name, fault)
		}
		for _, doc := range parsed.Docs {
			value, _ := yamltext.Value(doc)
			all[name] = append(all[name], value.(map[string]any))
		}
	}
	return all
}

// withoutPatches leaves out of a class what upstream does not convert.
func withoutPatches(o object.Object) object.Object {
	if o.Kind().Name != "ClusterClass" {
		return o
	}
	text := regexp.MustCompile(`(controlplane|bootstrap)(\.cluster\.x-k8s\.io)/v1beta\d`).ReplaceAll(o.YAML(), []byte("$1$2/any"))
	o = object.Parse(text)
	for _, p := range o.Maps("spec", "patches") {
		delete(p, "definitions")
	}
	return o
}

func TestClusterAPIsOwnTemplatesMigrate(t *testing.T) {
	t.Parallel()
	old := fixture.Read(t, fixture.Corpus(t, "capi/v1beta1"))
	dir := old.Dir(t)
	drive.Run(t, "migrate", "--write", dir).Expect(t, 0, "0 errors")
	migrated := fixture.Read(t, dir)
	for name, text := range old {
		for _, kept := range regexp.MustCompile(`(?m)(^|\s)# .*|\$\{[^}]*\}`).FindAllString(text, -1) {
			if kept = strings.TrimSpace(kept); strings.Count(migrated[name], kept) < strings.Count(text, kept) && !strings.Contains(kept, "NAMESPACE") { // a reference's goes
				t.Errorf("%s has lost %q", name, kept)
			}
		}
	}
	var crds []string
	for _, part := range []string{"core", "bootstrap/kubeadm", "controlplane/kubeadm"} {
		crds = append(crds, hub.Module(t, "sigs.k8s.io/cluster-api", part+"/config/crd/bases"))
	}
	h, after, objects, results := hub.Start(t, crds...), outputs(t, substitute(migrated)), 0, 0
	accept := func(name string, o object.Object) {
		o = object.Parse(o.YAML())
		o.Set("default", "metadata", "namespace")
		if err := h.Create(t, o, client.DryRunAll); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	for name, before := range outputs(t, substitute(old)) {
		fixture.Same(t, "the objects of "+name, len(before), len(after[name]))
		for i, o := range before {
			if expectConverted(t, withoutPatches(o), withoutPatches(after[name][i])); capi.Old(o) {
				objects++
				accept(name, after[name][i])
			}
		}
		for _, result := range classResults(t, before, after[name]) {
			results++
			accept(name, result)
		}
	}
	if t.Logf("%d outputs, %d objects, %d patched templates", len(after), objects, results); objects < 80 || results < 10 {
		t.Error("that is not the whole corpus")
	}
}

// classResults applies each class's patches to the kubeadm templates beside it, with every switch on and with every one off.
func classResults(t *testing.T, before, after object.Set) (results object.Set) {
	for i, class := range before {
		for j, template := range before {
			if class.Kind().Name != "ClusterClass" || !capi.Old(template) || !strings.HasSuffix(template.Kind().Name, "Template") {
				continue
			}
			if strategy := []string{"spec", "template", "spec", "rolloutStrategy"}; strings.Contains(string(class.YAML()), "/rolloutStrategy/") && template.Kind().Name == "KubeadmControlPlaneTemplate" {
				template = object.Parse(template.YAML())
				template.Set(map[string]any{"type": "RollingUpdate", "rollingUpdate": map[string]any{"maxSurge": 1}}, strategy...) // as a v1beta1 hub defaults it
			}
			for _, on := range []bool{true, false} {
				level, version := map[bool]string{true: "2"}[on], map[bool]string{true: "v1.33.0", false: "v1.23.0"}[on]
				variables := map[string]any{
					"imageRepository": "example.com", "etcdImageTag": "a", "coreDNSImageTag": "b", "kubeadmControlPlaneMaxSurge": "0", "controlPlaneTaint": !on, "externalCloudProvider": on,
					"ipv6Primary": on, "kubeControlPlaneLogLevel": level, "kubeletLogLevel": level, "builtin": map[string]any{"controlPlane": map[string]any{"version": version}},
					"podSecurityStandard": map[string]any{"enabled": on, "enforce": "baseline", "audit": "restricted", "warn": "restricted"},
				}
				result := patched(t, after[i], after[j], variables)
				expectConverted(t, patched(t, class, template, variables), result)
				results = append(results, result)
			}
		}
	}
	return results
}
