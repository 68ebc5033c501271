// Package review holds the description of a change, as the diff step makes it and the report step prints it.
package review

import (
	"fmt"
	"slices"
)

// Kind is the kind of an effect.
type Kind string

// The kinds of effect.
const (
	Destroy     Kind = "destroy"
	Refused     Kind = "refused"
	Replace     Kind = "replace"
	Upgrade     Kind = "upgrade"
	Stale       Kind = "stale"
	Scale       Kind = "scale"
	Power       Kind = "power"
	Create      Kind = "create"
	Restore     Kind = "restore"
	Release     Kind = "release"
	NewMachines Kind = "new-machines"
	NextInstall Kind = "next-install"
	Unknown     Kind = "unknown"
)

var bySeverity = []Kind{Destroy, Refused, Replace, Upgrade, Stale, Scale, Power, Create, Restore, Release, NewMachines, NextInstall, Unknown}

// Rank returns the kind's place in order of severity, 0 for the worst.
func (k Kind) Rank() int {
	return slices.Index(bySeverity, k)
}

// Effect is what a change does to clusters.
type Effect struct {
	Kind     Kind     `json:"kind"`
	Text     string   `json:"text"`
	Clusters []string `json:"clusters"`
	// Machines counts those concerned in all the clusters, where the source says.
	Machines int64 `json:"machines,omitempty"`

	cluster string
}

// NewEffect makes an effect on one folder.
func NewEffect(kind Kind, path, format string, args ...any) Effect {
	return Effect{Kind: kind, Text: fmt.Sprintf(format, args...), Clusters: []string{path}}
}

// WithMachines sets the number of machines concerned.
func (e Effect) WithMachines(n int64) Effect {
	e.Machines = n
	return e
}

// Action is what happens to an object.
type Action string

// The actions.
const (
	Added   Action = "added"
	Removed Action = "removed"
	Changed Action = "changed"
)

// Change is the same change to one object in each of some clusters.
type Change struct {
	Object   string   `json:"object"`
	Action   Action   `json:"action"`
	Clusters []string `json:"clusters"`
	// Fields of an added object are one, with no path. There are none where only the formatting of embedded YAML changes.
	Fields []Field `json:"fields,omitempty"`

	cluster string
}

// Field is a value before and after, each as YAML, or nil where there is none.
type Field struct {
	Path   string  `json:"path"`
	Before *string `json:"before,omitempty"`
	After  *string `json:"after,omitempty"`
}

// Diff describes a change.
type Diff struct {
	Effects []Effect `json:"effects"`
	Changes []Change `json:"changes"`
	// Rollout is nil if there are no rings, before or after the change.
	Rollout *Plan `json:"rollout,omitempty"`
}

// Plan is how a change goes through the rings.
type Plan struct {
	// Rings are those that the change reaches, in order.
	Rings []Step `json:"rings"`
	// Unpaced is what takes effect at once, whatever the rings say.
	Unpaced []Step `json:"unpaced"`
}

// Step is a part of a Plan, with the folders that it concerns.
type Step struct {
	Ring     string   `json:"ring,omitempty"`
	Text     string   `json:"text"`
	Clusters []string `json:"clusters"`
}

// About records the name of the cluster that the diff describes.
func (d Diff) About(name string) Diff {
	for i := range d.Effects {
		d.Effects[i].cluster = name
	}
	for i := range d.Changes {
		d.Changes[i].cluster = name
	}
	return d
}
