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
	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/secret"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// lint reports what kustomize does in silence. It needs the source, which the later steps do not have.
func (s *survey) lint(f *fleet.Folder) {
	output := sync.OnceValue(func() []byte { return yamltext.ToJSON(f.Objects) })
	for _, p := range s.pieces {
		f.Report(s.mangled(p, output)...)
		if p.target == nil {
			continue
		}
		// A shared patch has to match in only one of the clusters that use it.
		id := fleet.PatchID(p.owner, p.ownerLine)
		if s.targets(p.target, f.Objects) {
			f.After.Provides = append(f.After.Provides, id)
			continue
		}
		unmatched := finding.Warn(finding.PatchUnmatched, "the patch's target matches no object, so it does nothing").At(p.owner, p.ownerLine).
			WithHint("the target is %s", bytes.ReplaceAll(yamltext.ToJSON(p.target), []byte(`"`), nil))
		f.After.CrossChecks = append(f.After.CrossChecks, finding.CrossCheck{Kind: finding.Needs, To: id, Finding: unmatched, Local: tree.Inside(p.owner, f.Path)})
	}
}

// targets reports whether a selector may have matched. kustomize has no hook to tell, and an object changes on its way
// through the overlays, so each part of the selector may match a different stage of it.
func (s *survey) targets(t *types.Selector, output object.Set) bool {
	return matchesSome(t, output) || matchesSome(t, slices.Concat(output, s.sourceObjects()))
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
	}
	return name && namespace && labelled && annotated
}

func selects(selector string, set labels.Set) bool {
	parsed, err := labels.Parse(selector)
	return err != nil || parsed.Matches(set)
}

// sourceObjects returns the objects as they are written, and stand-ins for those of generators.
func (s *survey) sourceObjects() object.Set {
	var objects object.Set
	for _, p := range s.pieces {
		for _, doc := range yamltext.Objects(p.docs) {
			if value, _ := yamltext.Value(doc); p.role == asResource {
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
func (s *survey) mangled(p piece, output func() []byte) []finding.Finding {
	docs, embedded := p.docs, p.role == asBytes && p.key == object.InstallConfigKey
	if embedded && suspectNumber.Match(s.content[p.file]) { // the installer's reader does the same to it
		text, _ := yamltext.Parse(yamltext.Normalize(s.content[p.file]), limit.HubOutput)
		docs = text.Docs
	}
	var findings []finding.Finding
	for _, doc := range docs {
		for n := range yamltext.Scalars(doc) {
			becomes := cmp.Or(yamltext.Mangled(n), rounded(n, output), patchBoolean(p, doc, n))
			if becomes != "" && (embedded || bytes.Contains(output(), []byte(becomes))) {
				findings = append(findings, secret.MangledFinding(doc, n, becomes).At(p.file, p.offset+n.Line))
			}
		}
	}
	return findings
}

// suspectNumber spares parsing an install-config that has no number with a leading or trailing zero, or an exponent.
var suspectNumber = regexp.MustCompile(`(?m)[ \[,](0\d+|\d+\.\d*0|\d+e\d+)([ \],}\r]|$)`)

// rounded returns what is left of a long integer that a JSON patch on its object has sent through a float.
func rounded(n *yaml.Node, output func() []byte) string {
	const exactDigits = 15
	if n.Tag != "!!int" || len(n.Value) <= exactDigits || bytes.Contains(output(), []byte(n.Value)) {
		return ""
	}
	f, _ := strconv.ParseFloat(n.Value, 64)
	return string(yamltext.ToJSON(f))
}

// patchBoolean covers the value of a JSON patch, which kustomize reads as YAML 1.1.
func patchBoolean(p piece, doc, n *yaml.Node) string {
	if p.role != asPatch || !yamltext.OldBoolean(n) || !slices.ContainsFunc(yamltext.Items(doc), func(op *yaml.Node) bool { return yamltext.At(op, "value") == n }) {
		return ""
	}
	return strconv.FormatBool(slices.Contains([]string{"y", "yes", "on"}, strings.ToLower(n.Value)))
}
