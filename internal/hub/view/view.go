// Package view defines views: small read-only types for watched objects, which keep only the fields that are needed.
// The views of a platform's kinds are in its provider.
package view

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unique"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Meta is the metadata that every view keeps.
type Meta struct {
	Namespace  string       `json:"namespace"`
	Name       string       `json:"name"`
	UID        types.UID    `json:"uid"`
	Generation int64        `json:"generation"`
	Created    metav1.Time  `json:"creationTimestamp"`
	Deleted    *metav1.Time `json:"deletionTimestamp"`
}

// Key returns the key of the object with a name.
func Key(namespace, name string) string { return namespace + "/" + name }

// Of returns the key of the objects that belong to the one with this name or, if it is "", to the namespace.
func Of(namespace, name string) string { return "of " + Key(namespace, name) }

// Key returns the object's own key.
func (m Meta) Key() string { return Key(m.Namespace, m.Name) }

// Newer reports whether the spec is newer than an observed generation, which is 0 where a controller reports none.
func (m Meta) Newer(observed int64) bool { return observed != 0 && observed < m.Generation }

// Object is embedded in views that need no more metadata than Meta.
type Object struct {
	Metadata Meta `json:"metadata"`
}

// Keys implements View.
func (o Object) Keys() []string { return []string{o.Metadata.Key()} }

// Deleting reports whether the object is being deleted.
func (o Object) Deleting() bool { return o.Metadata.Deleted != nil }

// Named is a reference by name.
type Named struct {
	Name string `json:"name"`
}

// Condition has the fields that the conditions of all the watched kinds share.
type Condition struct {
	Type               string `json:"type"`
	Status             string `json:"status"`
	Severity           string `json:"severity"`
	Reason             string `json:"reason"`
	Message            string `json:"message"`
	ObservedGeneration int64  `json:"observedGeneration"`
	// Since is when the status last changed.
	Since metav1.Time `json:"lastTransitionTime"`
}

// True reports whether the status is True.
func (c Condition) True() bool { return c.Status == "True" }

// False reports whether the status is False. An absent condition is neither.
func (c Condition) False() bool { return c.Status == "False" }

// Text returns the message, or else the reason.
func (c Condition) Text() string {
	if c.Message == "" {
		return c.Reason
	}
	return c.Message
}

// Conditions are an object's conditions.
type Conditions []Condition

// Get returns the first of these types that is present, or the zero value.
func (cs Conditions) Get(kinds ...string) Condition {
	for _, kind := range kinds {
		if i := slices.IndexFunc(cs, func(c Condition) bool { return c.Type == kind }); i >= 0 {
			return cs[i]
		}
	}
	return Condition{}
}

// First returns the first of these types that has this status.
func (cs Conditions) First(status string, kinds ...string) (Condition, bool) {
	for _, kind := range kinds {
		if c := cs.Get(kind); c.Status == status {
			return c, true
		}
	}
	return Condition{}, false
}

// UnmarshalJSON drops placeholder conditions, shortens long messages and interns the strings that objects repeat.
func (cs *Conditions) UnmarshalJSON(data []byte) error {
	var all []Condition
	err := json.Unmarshal(data, &all)
	all = slices.DeleteFunc(all, func(c Condition) bool { return c.Status == "Unknown" && c.Reason == "Initialized" })
	for i := range all {
		c := &all[i]
		c.Message = fmt.Sprintf("%.600s", strings.Join(strings.Fields(c.Message), " "))
		for _, word := range []*string{&c.Type, &c.Status, &c.Reason} {
			*word = unique.Make(*word).Value()
		}
	}
	*cs = slices.Clone(all)
	return err
}
