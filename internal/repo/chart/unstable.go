package chart

import (
	"bytes"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// compareWorlds renders the chart in the other worlds, and records what differs. The first render has called the named
// functions.
func (r *Release) compareWorlds(called []string) []finding.Finding {
	unstable := func(what string) finding.Finding {
		return finding.New(finding.RenderUnstable, "%s changes from run to run", what).
			WithHint("the chart calls %s: give it a fixed value or an existing Secret, or patch the field", strings.Join(called, ", "))
	}
	own := r.Output()
	for n := 1; n < worlds; n++ {
		others, faults := r.run(newWorld(n), r.freshValues())
		if faults != nil {
			return []finding.Finding{unstable("whether the chart fails").At(faults[0].File, faults[0].Line)}
		}
		if bytes.Equal(own, output(others)) {
			continue
		}
		r.Others = append(r.Others, output(others))
		if len(others) != len(r.Manifests) {
			r.Unstable = append(r.Unstable, unstable("the number of the chart's objects"))
			continue
		}
		for _, m := range r.Manifests {
			for i, doc := range yamltext.Objects(m.Docs) {
				o := objectOf(doc)
				for _, field := range object.Changed(o, objectOf(m.counterpart(i, others))) {
					f := unstable(strings.Join(field, ".")+" of the chart's "+o.Kind().Name).
						On(o.ID(), field...).At(m.inTemplate(doc, field))
					if !slices.Contains(r.Unstable, f) {
						r.Unstable = append(r.Unstable, f)
					}
				}
			}
		}
	}
	if r.Others != nil && r.Unstable == nil { // perhaps only a comment, which the build will show
		r.Unstable = append(r.Unstable, unstable("the chart's output"))
	}
	return nil
}

func objectOf(doc *yaml.Node) object.Object {
	if doc == nil {
		return nil
	}
	value, _ := yamltext.Value(doc)
	o, _ := value.(map[string]any)
	return o
}
