// Package component finds a folder's components, and the order in which Argo CD is to apply them.
package component

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/object"
)

// Component is the objects with one value of the label.
type Component struct {
	Name      string
	Objects   object.Set
	DependsOn []string
	// After is the last kind of thing that it waits for, at first hand or not.
	After v1alpha1.Stage
	// Wave is that of its objects: 0 if it waits for nothing, else an even number, with its Component in the wave before.
	Wave int
	// Cycle is a way back to itself, if there is one.
	Cycle []string

	depth int
}

// NameOf returns the component that an object is in, if any. A hook is in none: it runs in a phase of its own.
func NameOf(o object.Object) (string, bool) {
	name, labelled := o.Map("metadata", "labels")[v1alpha1.LabelComponent].(string)
	_, hook := o.Annotation("argocd.argoproj.io/hook")
	return name, labelled && !hook && o.Kind() != object.Component && o.Kind() != object.FleetCluster
}

// DependenciesOf returns what an object's annotation lists.
func DependenciesOf(o object.Object) []string {
	text, _ := o.Annotation(v1alpha1.AnnotationDependsOn)
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}

// Of returns the components of a folder, by name.
func Of(objects object.Set) []*Component {
	byName := map[string]*Component{}
	for _, o := range objects {
		if name, ok := NameOf(o); ok {
			c := cmp.Or(byName[name], &Component{Name: name})
			c.Objects, c.DependsOn, byName[name] = append(c.Objects, o), append(c.DependsOn, DependenciesOf(o)...), c
		}
	}
	all := slices.SortedFunc(maps.Values(byName), func(a, b *Component) int { return strings.Compare(a.Name, b.Name) })
	for _, c := range all {
		slices.Sort(c.DependsOn)
		c.DependsOn = slices.Compact(c.DependsOn)
	}
	for _, c := range all {
		c.place(byName, nil)
	}
	assignWaves(all)
	return all
}

func stages() []v1alpha1.Stage {
	return []v1alpha1.Stage{"", v1alpha1.AfterComponents, v1alpha1.AfterControlPlane, v1alpha1.AfterCluster}
}

func (c *Component) raise(to v1alpha1.Stage) {
	c.After = stages()[max(slices.Index(stages(), c.After), slices.Index(stages(), to))]
}

func (c *Component) place(byName map[string]*Component, path []string) {
	if start := slices.Index(path, c.Name); start >= 0 {
		c.Cycle = append(slices.Clone(path[start:]), c.Name)
		return
	} else if c.depth > 0 {
		return
	}
	depth := 1
	for _, name := range c.DependsOn {
		switch other := byName[name]; {
		case name == v1alpha1.DependencyCluster:
			c.raise(v1alpha1.AfterCluster)
		case strings.HasPrefix(name, v1alpha1.DependencyControlPlane):
			c.raise(v1alpha1.AfterControlPlane)
		case other != nil:
			other.place(byName, append(path, c.Name))
			c.raise(v1alpha1.AfterComponents)
			c.raise(other.After)
			depth = max(depth, other.depth+1)
		}
	}
	c.depth = depth
}

// assignWaves puts all that waits for the cluster after all that does not, which the cluster itself may need.
func assignWaves(all []*Component) {
	compare := func(a, b *Component) int {
		return cmp.Or(slices.Index(stages(), a.After)-slices.Index(stages(), b.After), a.depth-b.depth)
	}
	wave, last := 0, &Component{depth: 1}
	for _, c := range slices.SortedFunc(slices.Values(all), compare) {
		if compare(last, c) != 0 {
			wave += 2
		}
		c.Wave, last = wave, c
	}
}
