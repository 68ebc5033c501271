package config

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/repo/patch"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/secret"
	"slipway.dev/slipway/internal/text/suggest"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// Customization is a v1alpha1.Customization that has been validated and is ready to apply.
type Customization struct {
	Name     string
	Priority int32
	File     string
	Line     int

	Selector      labels.Selector
	Resources     []ResourcePatch
	InstallConfig []patch.Op
	Manifests     []*patch.ForFiles

	digest []byte
}

// ResourcePatch is a list of operations for the objects that match a target.
type ResourcePatch struct {
	Target v1alpha1.PatchTarget
	Labels labels.Selector
	Line   int
	Ops    []patch.Op
}

// Matches reports whether o is a target.
func (p ResourcePatch) Matches(o object.Object) bool {
	is := func(want, value string) bool { return want == "" || want == value }
	t, kind := p.Target, o.Kind()
	return is(t.Kind, kind.Name) && is(t.Group, kind.Group) && is(t.Version, o.Version()) && is(t.Name, o.Name()) &&
		p.Labels.Matches(labels.Set(o.Labels()))
}

func loadCustomizations(repo *source.Repo, files []string) ([]Customization, []finding.Finding, error) {
	var all []Customization
	var findings []finding.Finding
	named := map[string]Customization{}
	for _, file := range files {
		text, faults, err := repo.ReadYAML(file, finding.ConfigInvalid)
		if err != nil {
			return nil, nil, err
		}
		found, more := Customizations(file, text.Docs)
		findings = slices.Concat(findings, faults, more)
		for _, c := range found {
			if first, taken := named[c.Name]; taken {
				findings = append(findings, invalid("%s:%d is also a Customization named %q",
					first.File, first.Line, c.Name).At(c.File, c.Line))
			}
			named[c.Name], all = c, append(all, c)
		}
	}
	SortCustomizations(all)
	return all, findings, nil
}

// SortCustomizations orders by ascending priority, then name.
func SortCustomizations(all []Customization) {
	slices.SortStableFunc(all, func(a, b Customization) int {
		return cmp.Or(cmp.Compare(a.Priority, b.Priority), strings.Compare(a.Name, b.Name))
	})
}

// Customizations reads the Customizations among a file's documents.
func Customizations(file string, docs []*yaml.Node) ([]Customization, []finding.Finding) {
	var all []Customization
	var findings []finding.Finding
	for _, top := range yamltext.Objects(docs) {
		if !meantAsCustomization(top) {
			continue
		}
		d := &document{file: file, top: top}
		if c := (v1alpha1.Customization{}); decode(d, "Customization", &c) {
			all = append(all, d.customization(c))
		}
		for n := range yamltext.Scalars(top) {
			if becomes := yamltext.Mangled(n); becomes != "" && n.Tag != "!!timestamp" && !finding.HasError(d.findings) {
				findings = append(findings, secret.MangledFinding(top, n, becomes).At(file, n.Line))
			}
		}
		findings = append(findings, d.findings...)
	}
	return all, findings
}

// meantAsCustomization lets other tools' files share the folder, yet catches one of ours with a slip in its first lines.
func meantAsCustomization(top *yaml.Node) bool {
	apiVersion := yamltext.StringAt(top, "apiVersion")
	return strings.HasPrefix(apiVersion, "slipway") || yamltext.StringAt(top, "kind") == "Customization" ||
		apiVersion == "" && yamltext.At(top, "spec") != nil
}

func (d *document) customization(in v1alpha1.Customization) Customization {
	spec := field{"spec"}
	if in.Metadata.Name == "" {
		d.report(field{"metadata"}, invalid("a Customization needs metadata.name"))
	}
	c := Customization{
		Name: in.Metadata.Name, Priority: in.Spec.Priority, File: d.file, Line: d.line(spec.key("clusterSelector")),
		Selector:      d.selector(spec.key("clusterSelector"), in.Spec.ClusterSelector),
		InstallConfig: d.operations(spec.key("installConfigPatches"), in.Spec.InstallConfigPatches),
		digest:        d.digest(),
	}
	for i, p := range in.Spec.ResourcePatches {
		at := spec.key("resourcePatches").item(i)
		out := ResourcePatch{Target: p.Target, Line: d.line(at.key("target")), Ops: d.operations(at.key("patches"), p.Patches)}
		out.Labels = d.targetSelector(at.key("target", "labelSelector"))
		if t := p.Target; t.Group+t.Version+t.Kind+t.Name == "" && out.Labels.Empty() {
			d.report(at.key("target"), invalid("the target is empty, and would match every object").WithHint("give it a kind"))
		}
		c.Resources = append(c.Resources, out)
	}
	for i, p := range in.Spec.InstallerManifestPatches {
		at := spec.key("installerManifestPatches").item(i)
		if p.ManifestSelector.Glob == "" {
			d.report(at, invalid("the entry needs manifestSelector.glob"))
		}
		c.Manifests = append(c.Manifests, &patch.ForFiles{
			Glob: p.ManifestSelector.Glob, File: d.file, Line: d.line(at.key("manifestSelector", "glob")),
			Ops: d.operations(at.key("patches"), p.Patches),
		})
	}
	return c
}

func (d *document) selector(at field, in *metav1.LabelSelector) labels.Selector {
	if in == nil {
		return labels.Everything()
	}
	selector, err := metav1.LabelSelectorAsSelector(in)
	if err != nil {
		d.report(at, invalid("%s: %v", at, err))
		return labels.Nothing()
	}
	return selector
}

func (d *document) targetSelector(at field) labels.Selector {
	node := yamltext.At(d.top, at...)
	if node == nil {
		return labels.Everything()
	}
	value, _ := yamltext.Value(node) // decode has read it once
	if text, ok := value.(string); ok {
		selector, err := labels.Parse(text)
		if err != nil {
			d.report(at, invalid("%s: %v", at, err))
			return labels.Nothing()
		}
		return selector
	}
	var selector metav1.LabelSelector
	if !decodeAt(d, at, value, &selector) {
		return labels.Nothing()
	}
	return d.selector(at, &selector)
}

func (d *document) operations(at field, in []v1alpha1.PatchOperation) []patch.Op {
	if len(in) > limit.PatchOperations {
		d.report(at, finding.TooManyOperations(len(in)))
		return nil
	}
	ops := make([]patch.Op, len(in))
	for i, op := range in {
		ops[i] = d.operation(at.item(i), op)
	}
	return ops
}

// operation leaves the paths unchecked: a bad one is patch-failed, and stops only the clusters that it is meant for.
func (d *document) operation(at field, in v1alpha1.PatchOperation) patch.Op {
	op := patch.Op{Op: in.Op, Path: in.Path, File: d.file, Line: d.line(at)}
	if in.From != nil {
		op.From = *in.From
	}
	hasValue, hasJSON := in.Value != nil, yamltext.At(d.top, at.key("valueJSON")...) != nil
	switch path := yamltext.At(d.top, at.key("path")...); {
	case !slices.Contains(patch.Names(), in.Op):
		d.report(at.key("op"), invalid("op must be one of %s", strings.Join(patch.Names(), ", ")).
			WithHint("%s", suggest.DidYouMean(in.Op, slices.Values(patch.Names()))))
	case path == nil || path.Tag == "!!null":
		d.report(at, invalid("%s needs a path", in.Op))
	case op.TakesFrom() && in.From == nil:
		d.report(at, invalid("%s needs from", in.Op))
	case !op.TakesValue():
	case hasValue == hasJSON:
		d.report(at, invalid("%s needs either value or valueJSON", in.Op))
	case hasValue:
		op.Value, _ = yamltext.FromJSON(in.Value) // we wrote this JSON
	default:
		var err error
		if op.Value, err = yamltext.FromJSON([]byte(in.ValueJSON)); err != nil {
			d.report(at.key("valueJSON"), invalid("valueJSON is not one JSON value").
				WithHint("a string needs inner quotes; value takes plain YAML"))
		}
	}
	return op
}
