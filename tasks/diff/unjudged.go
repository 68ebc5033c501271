package diff

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/review"
	"slipway.dev/slipway/internal/text/english"
)

// explainedFields returns the fields whose edits are reported as refused or as destroying something.
func explainedFields(run *fleet.Run) map[object.ID][][]string {
	fields := refusedFields(run)
	for _, f := range run.Folders {
		for _, loss := range f.Losses {
			fields[loss.Object] = append(fields[loss.Object], object.Steps(loss.Field))
		}
	}
	return fields
}

// unjudged returns an effect for each vital object with edits that no other effect accounts for.
func (c *comparison) unjudged(change *provider.Change) []review.Effect {
	var effects []review.Effect
	vital := providers.Vital(change.New.All)
	for _, p := range change.Pairs {
		if p.Old == nil || p.New == nil || !vital[p.New.ID()] {
			continue
		}
		judged := slices.Concat(judgedFields(p.New), c.explained[p.New.ID()])
		var names []string
		for _, path := range object.Changed(specWithout(p.Old, judged), specWithout(p.New, judged), "spec") {
			names = append(names, strings.Join(path[:min(len(path), 2)], "."))
		}
		if len(names) > 0 {
			effects = append(effects, change.Effect(review.Unknown, "changes %s of the %s: not judged",
				english.List(slices.Compact(names)), provider.Named(p.New)))
		}
	}
	return effects
}

// judgedFields returns the fields that an object's provider judges, and those of its version and size.
func judgedFields(o object.Object) [][]string {
	kind := providers.Lookup(o.Kind())
	version, _ := providers.RunningVersion(o)
	paths := [][]string{version}
	for _, field := range slices.Concat(kind.Judged, []string{cmp.Or(kind.SizeField, "replicas"), "autoScaling", "scaling",
		"autoscaling.minReplicas", "autoscaling.maxReplicas"}) {
		paths = append(paths, strings.Split("spec."+field, "."))
	}
	return paths
}

func specWithout(o object.Object, paths [][]string) object.Object {
	rest := map[string]any{"spec": object.Clone(o["spec"])}
	for _, path := range paths {
		if len(path) > 0 {
			erase(rest, path)
		}
	}
	return rest
}

// erase sets whatever is at a path to nil, and returns the value.
func erase(value any, path []string) any {
	if len(path) == 0 {
		return nil
	}
	switch v := value.(type) {
	case map[string]any:
		for key := range v {
			if path[0] == "*" || path[0] == key {
				v[key] = erase(v[key], path[1:])
			}
		}
	case []any:
		for i := range v {
			if path[0] == "*" || path[0] == strconv.Itoa(i) {
				v[i] = erase(v[i], path[1:])
			}
		}
		if path[0] == "*" { // an item that has only such fields may come and go
			return slices.DeleteFunc(v, func(item any) bool { return len(object.Changed(object.Object{"item": item}, nil, "item")) == 0 })
		}
	}
	return value
}
