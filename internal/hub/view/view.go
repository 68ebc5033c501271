// Package view has small read-only types for the objects that the controller watches. What they have no field for,
// which is most of an object, is never kept.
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

// Meta is what every view has of an object's metadata.
type Meta struct {
	Namespace  string       `json:"namespace"`
	Name       string       `json:"name"`
	UID        types.UID    `json:"uid"`
	Generation int64        `json:"generation"`
	Created    metav1.Time  `json:"creationTimestamp"`
	Deleted    *metav1.Time `json:"deletionTimestamp"`
}

// Key finds one object by its name.
func Key(namespace, name string) string { return namespace + "/" + name }

// Of finds the objects that belong to the one of this name, or with no name, all in a namespace.
func Of(namespace, name string) string { return "of " + Key(namespace, name) }

// Key is the object's own.
func (m Meta) Key() string { return Key(m.Namespace, m.Name) }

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
}

// True says that the status is.
func (c Condition) True() bool { return c.Status == "True" }

// False says that the status is. An absent condition is neither.
func (c Condition) False() bool { return c.Status == "False" }

// Text returns the message, or else the reason.
func (c Condition) Text() string {
	if c.Message == "" {
		return c.Reason
	}
	return c.Message
}

// Conditions are an object's.
type Conditions []Condition

// Get returns the first of these types that is there, or the zero value.
func (cs Conditions) Get(kinds ...string) Condition {
	for _, kind := range kinds {
		if i := slices.IndexFunc(cs, func(c Condition) bool { return c.Type == kind }); i >= 0 {
			return cs[i]
		}
	}
	return Condition{}
}

// First returns the first of these types that has a status.
func (cs Conditions) First(status string, kinds ...string) (Condition, bool) {
	for _, kind := range kinds {
		if c := cs.Get(kind); c.Status == status {
			return c, true
		}
	}
	return Condition{}, false
}

// UnmarshalJSON drops Hive's placeholders and the bulk of long messages, and shares the words that every object repeats.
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
