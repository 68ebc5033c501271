package kustomize

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/kustomize/api/types"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/repo/kustomization"
	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/secret"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// lint reports mistakes that kustomize silently accepts. It needs the source, which the later steps do not have.
func (b *folderBuild) lint(f *fleet.Folder) {
	output := sync.OnceValue(func() []byte { return yamltext.ToJSON(f.Objects) })
	for _, r := range b.Releases {
		f.Report(r.Warnings...)
	}
	for _, p := range b.Sources {
		f.Report(b.mangled(p, output)...)
		if p.Target == nil {
			continue
		}
		// A shared patch has to match in only one of the clusters that use it.
		id := fleet.PatchID(p.Owner, p.OwnerLine)
		if b.targets(p.Target, f.Objects) {
			f.After.Provides = append(f.After.Provides, id)
			continue
		}
		unmatched := finding.Warn(finding.PatchUnmatched, "the patch's target matches no object, so it does nothing").
			At(p.Owner, p.OwnerLine).
			WithHint("the target is %s", bytes.ReplaceAll(yamltext.ToJSON(p.Target), []byte(`"`), nil))
		f.After.CrossChecks = append(f.After.CrossChecks,
			finding.CrossCheck{Kind: finding.Needs, To: id, Finding: unmatched, Local: tree.Inside(p.Owner, f.Path)})
	}
}

// targets reports whether a selector may have matched. kustomize does not report matches, and an object changes on its way
// through the overlays, so each part of the selector may match a different stage of it.
func (b *folderBuild) targets(t *types.Selector, output object.Set) bool {
	return matchesSome(t, output) || matchesSome(t, slices.Concat(output, b.sourceObjects()))
}

func matchesSome(t *types.Selector, objects object.Set) bool {
	var name, namespace, labelled, annotated bool
	for _, o := range objects {
		if !matches(t.Kind, o.Kind().Name) || !matches(t.Group, o.Kind().Group) || !matches(t.Version, o.Version()) {
			continue
		}
		name = name || matches(t.Name, o.Name()) || strings.Contains(o.Name(), t.Name) && strings.Contains(t.Name, "-")
		namespace = namespace || matches(t.Namespace, cmp.Or(o.String("metadata", "namespace"), "default"))
		labelled = labelled || selects(t.LabelSelector, o.Labels())
		annotated = annotated || selects(t.AnnotationSelector, o.Strings("metadata", "annotations"))
		if name && namespace && labelled && annotated {
			return true
		}
	}
	return false
}

func selects(selector string, set labels.Set) bool {
	parsed, err := labels.Parse(selector)
	return err != nil || parsed.Matches(set)
}

// sourceObjects returns the objects as they are written, and stand-ins for those of generators.
func (b *folderBuild) sourceObjects() object.Set {
	var objects object.Set
	for _, p := range b.Sources {
		for _, doc := range yamltext.Objects(p.Docs) {
			if value, _ := yamltext.Value(doc); p.Role == kustomization.Resource {
				o, _ := value.(map[string]any)
				objects = append(objects, o)
			}
			for kind, key := range generatorKeys() {
				for _, generator := range yamltext.Items(yamltext.At(doc, key)) {
					objects = append(objects, object.New(object.ID{Kind: kind, Name: yamltext.StringAt(generator, "name")}, "v1"))
				}
			}
		}
	}
	return objects
}

func generatorKeys() map[object.Kind]string {
	return map[object.Kind]string{object.Secret: "secretGenerator", object.ConfigMap: "configMapGenerator"}
}

// mangled finds the unquoted scalars that reach the output as something else.
func (b *folderBuild) mangled(p kustomization.Source, output func() []byte) []finding.Finding {
	docs, embedded := p.Docs, p.Role == kustomization.Bytes && p.Key == object.InstallConfigKey
	if embedded && suspectNumber.Match(b.Content[p.File]) { // the installer's reader does the same to it
		text, _ := yamltext.Parse(yamltext.Normalize(b.Content[p.File]), limit.HubOutput)
		docs = text.Docs
	}
	var findings []finding.Finding
	for _, doc := range docs {
		for n := range yamltext.Scalars(doc) {
			becomes := cmp.Or(yamltext.Mangled(n), rounded(n, output), patchBoolean(p, doc, n))
			if becomes != "" && (embedded || bytes.Contains(output(), []byte(becomes))) {
				line := p.Offset + n.Line
				if p.Chart != nil {
					line = 0
				}
				findings = append(findings, secret.MangledFinding(doc, n, becomes).At(p.File, line))
			}
		}
	}
	return findings
}

// suspectNumber matches a number with a leading or trailing zero, or an exponent. An install-config with none is not
// parsed.
var suspectNumber = regexp.MustCompile(`(?m)[ \[,](0\d+|\d+\.\d*0|\d+e\d+)([ \],}\r]|$)`)

// rounded returns the value of a long integer after a JSON patch on its object has converted it to a float, or "".
func rounded(n *yaml.Node, output func() []byte) string {
	const exactDigits = 15
	if n.Tag != "!!int" || len(n.Value) <= exactDigits || bytes.Contains(output(), []byte(n.Value)) {
		return ""
	}
	f, _ := strconv.ParseFloat(n.Value, 64)
	return string(yamltext.ToJSON(f))
}

// patchBoolean returns the boolean that a JSON patch's value becomes, or "". kustomize reads the patch as YAML 1.1.
func patchBoolean(p kustomization.Source, doc, n *yaml.Node) string {
	if p.Role != kustomization.Patch || !yamltext.OldBoolean(n) ||
		!slices.ContainsFunc(yamltext.Items(doc), func(op *yaml.Node) bool { return yamltext.At(op, "value") == n }) {
		return ""
	}
	return strconv.FormatBool(slices.Contains([]string{"y", "yes", "on"}, strings.ToLower(n.Value)))
}
