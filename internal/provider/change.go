package provider

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/review"
)

// Change is one folder before and after a change. It is not safe for concurrent use.
type Change struct {
	Path string
	// Old and New are all of the folder's objects. Old ones are converted to the API version of their successors.
	Old, New *object.Index
	// Pairs are the objects that differ. The old one may have been in another folder.
	Pairs []Pair
	Fleet Fleet
	// Shared returns an object of a hub folder, before and after. It may be nil.
	Shared func(object.ID) Pair

	touched *object.Index
}

// Pair is one object before and after a change. Old is nil for an added object, and New for a removed one.
type Pair struct{ Old, New object.Object }

// Object returns the new object, or the old one if it was removed.
func (p Pair) Object() object.Object {
	if p.New == nil {
		return p.Old
	}
	return p.New
}

// SpecDiffers reports whether the objects differ at any of the dotted paths below spec.
func (p Pair) SpecDiffers(paths ...string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return p.Differs(strings.Split("spec."+path, ".")...) })
}

// Differs reports whether the objects differ at a path.
func (p Pair) Differs(path ...string) bool {
	return !reflect.DeepEqual(p.Old.Get(path...), p.New.Get(path...))
}

// Pair returns an object of the folder, or else of a hub folder, before and after.
func (c *Change) Pair(id object.ID) Pair {
	p := Pair{c.Old.Find(id), c.New.Find(id)}
	if c.Shared != nil && (p.Old == nil || p.New == nil) {
		shared := c.Shared(id)
		if p.Old == nil {
			p.Old = shared.Old
		}
		if p.New == nil {
			p.New = shared.New
		}
	}
	return p
}

// Kept returns the objects of some kinds that the folder has before and after at one API version, changed or not.
func (c *Change) Kept(kinds ...object.Kind) []Pair {
	var pairs []Pair
	for _, o := range c.New.All.Where(func(kind object.Kind) bool { return slices.Contains(kinds, kind) }) {
		if old := c.Old.Find(o.ID()); old.APIVersion() == o.APIVersion() {
			pairs = append(pairs, Pair{old, o})
		}
	}
	return pairs
}

// Updated returns the objects of a kind that exist before and after, and differ.
func (c *Change) Updated(kind object.Kind) []Pair {
	return slices.DeleteFunc(slices.Clone(c.Pairs), func(p Pair) bool { return p.Old == nil || p.New.Kind() != kind })
}

// Touches reports whether an object differs or, for a Secret, the object that produces it.
func (c *Change) Touches(id object.ID) bool {
	if c.touched == nil {
		objects := make(object.Set, len(c.Pairs))
		for i, p := range c.Pairs {
			objects[i] = p.Object()
		}
		c.touched = objects.Index()
	}
	return c.touched.Provider(id) != nil
}

// Effect returns an effect on the folder.
func (c *Change) Effect(kind review.Kind, format string, args ...any) review.Effect {
	return review.NewEffect(kind, c.Path, format, args...)
}

// Replaces returns the effect of replacing a pool's machines.
func (c *Change) Replaces(pool object.Object) review.Effect {
	return c.Effect(review.Replace, "replaces the machines of the %s", Named(pool)).WithMachines(Machines(pool))
}

// ForNewMachines returns the effect of changing something that a pool reads only when it creates a machine.
func (c *Change) ForNewMachines(pool object.Object, what string) review.Effect {
	return c.Effect(review.NewMachines, "changes %s of the %s, for new machines only", what, Named(pool))
}

// Named returns an object's kind and name.
func Named(o object.Object) string { return o.Kind().Name + " " + o.Name() }

// Machines returns the number of a pool's machines, or the minimum if it is autoscaled.
func Machines(pool object.Object) int64 {
	replicas, _ := pool.Int("spec", "replicas")
	hosted, _ := pool.Int("spec", "autoScaling", "min")
	installed, _ := pool.Int("spec", "autoscaling", "minReplicas")
	return max(replicas, hosted, installed)
}

// Count formats a number of machines or clusters, which may be absent.
func Count(value any) string {
	if n, isNumber := value.(int64); isNumber {
		return strconv.FormatInt(n, 10)
	}
	return "unset"
}
