package diff

import (
	"cmp"
	"slices"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/review"
	"slipway.dev/slipway/internal/run/rules"
	"slipway.dev/slipway/internal/text/english"
)

// refusals returns the new errors for which the hub would reject the change.
func refusals(run *fleet.Run) []review.Effect {
	var all []review.Effect
	for _, f := range run.Findings {
		if rule, _ := rules.Lookup(f.Rule); f.IsError() && rule.Refused {
			all = append(all, review.NewEffect(review.Refused, f.Cluster, "the hub would refuse %s of %s",
				cmp.Or(f.Field, "all"), english.A(f.Object.Kind.Name)))
		}
	}
	return all
}

// refusedFields returns the fields of those errors.
func refusedFields(run *fleet.Run) map[object.ID][][]string {
	fields := map[object.ID][][]string{}
	for _, f := range run.Findings {
		if rule, _ := rules.Lookup(f.Rule); f.IsError() && rule.Refused {
			fields[f.Object] = append(fields[f.Object], object.Steps(f.Field))
		}
	}
	return fields
}

// accepted returns a change without the edits that the hub would refuse, since those have no other effect.
func (c *comparison) accepted(change *provider.Change) *provider.Change {
	pairs, reverted := slices.Clone(change.Pairs), map[object.ID]object.Object{}
	for i, p := range pairs {
		if fields := c.refused[p.Object().ID()]; len(fields) > 0 && p.Old != nil && p.New != nil {
			pairs[i].New = revert(p, fields)
			reverted[p.New.ID()] = pairs[i].New
		}
	}
	if len(reverted) == 0 {
		return change
	}
	objects := slices.Clone(change.New.All)
	for i, o := range objects {
		if without := reverted[o.ID()]; without != nil {
			objects[i] = without
		}
	}
	return &provider.Change{
		Path: change.Path, Old: change.Old, New: objects.Index(), Pairs: pairs, Fleet: change.Fleet, Shared: change.Shared,
	}
}

// revert returns a copy of the new object with the old values of some fields. It leaves those inside a list as they are.
func revert(p provider.Pair, fields [][]string) object.Object {
	o := object.Object(object.Clone(map[string]any(p.New)).(map[string]any))
	for _, path := range fields {
		if len(path) == 0 {
			continue
		}
		parent, key := o.Map(path[:len(path)-1]...), path[len(path)-1]
		if old := p.Old.Get(path...); old != nil && parent != nil {
			parent[key] = object.Clone(old)
		} else {
			delete(parent, key)
		}
	}
	return o
}
