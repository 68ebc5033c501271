package diff

import (
	"maps"
	"strings"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/review"
	"slipway.dev/slipway/internal/secret"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// changes returns the field-level diff of a cluster. It omits the FleetCluster and the Components,
// which only repeat the other objects.
func changes(cl *cluster, known secret.Known) []review.Change {
	var all []review.Change
	for _, p := range cl.Pairs {
		o := p.Object()
		if o.Kind() == object.FleetCluster || o.Kind() == object.Component {
			continue
		}
		change := review.Change{Object: o.ID().String(), Clusters: []string{cl.Path}}
		switch {
		case p.New == nil:
			change.Action = review.Removed
		case p.Old == nil:
			change.Action = review.Added
			change.Fields = []review.Field{{After: display(masked(unstamped(p.New), known))}}
		default:
			p.Old = maps.Clone(p.Old)
			p.Old["apiVersion"] = cl.written[o.ID()]
			change.Action = review.Changed
			change.Fields = compare(masked(unstamped(p.Old), known), masked(unstamped(p.New), known))
			if len(change.Fields) == 0 {
				continue
			}
		}
		all = append(all, change)
	}
	return all
}

// unstamped returns o without the version of a workload's component, which differs from cluster to cluster.
func unstamped(o object.Object) object.Object {
	if _, stamped := o.Annotation(v1alpha1.AnnotationComponentVersion); stamped {
		o = object.Clone(map[string]any(o)).(map[string]any)
		delete(o.Map("metadata", "annotations"), v1alpha1.AnnotationComponentVersion)
	}
	return o
}

// hidden is the prefix of a masked value. The rest is there to compare two values, and is never shown.
const hidden = "\x00hidden"

func masked(o object.Object, known secret.Known) any {
	mask := func(value any) string { return hidden + string(yamltext.ToJSON(value)) }
	return known.Hide(secret.Hide(secret.Open(o), mask), mask)
}

// display returns a masked value as YAML.
func display(value any) *string {
	var strip func(any) any
	strip = func(value any) any {
		switch v := value.(type) {
		case map[string]any:
			out := make(map[string]any, len(v))
			for key, item := range v {
				out[displayText(key)] = strip(item)
			}
			return out
		case []any:
			for i, item := range v {
				v[i] = strip(item)
			}
		case string:
			return displayText(v)
		}
		return value
	}
	return new(strings.TrimSuffix(string(yamltext.Marshal(strip(object.Clone(value)))), "\n"))
}

func displayText(text string) string {
	if strings.HasPrefix(text, hidden) {
		return secret.Hidden
	}
	return text
}

// compare returns the fields in which two masked objects differ.
func compare(before, after any) []review.Field {
	var fields []review.Field
	for _, d := range (object.Differ{ByIndex: true, ByContent: true, ItemName: itemName}).Diff(before, after) {
		var field review.Field
		for _, step := range d.Path {
			field.Path += object.Pointer(displayText(step))
		}
		if !d.Added {
			field.Before = display(d.Before)
		}
		if !d.Removed {
			field.After = display(d.After)
		}
		fields = append(fields, field)
	}
	return fields
}

// itemName returns the name of a list item, or "" if it has none that may be shown.
func itemName(item any) string {
	name, _ := object.At(item, "name").(string)
	if strings.HasPrefix(name, hidden) {
		return ""
	}
	return name
}
