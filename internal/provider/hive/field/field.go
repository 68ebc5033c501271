// Package field checks the fields of a document against tables. Hive's webhooks and the installer are both written that way.
package field

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Fault is something wrong with a field.
type Fault struct {
	Path          []string
	Message, Hint string
	Warning       bool
}

// Field is a place in a document, which may have no value.
type Field struct {
	Value any
	// Key is the map key or list index under which Parent has it.
	Key    string
	Parent *Field
	faults *[]Fault
}

// Faults runs a check on a document, and returns what it reported.
func Faults(document map[string]any, check Check) []Fault {
	var faults []Fault
	check(&Field{Value: document, faults: &faults})
	return faults
}

// At returns the field at a dotted path of keys. Like Go's JSON decoder, it also accepts a key in another case.
func (f *Field) At(path string) *Field {
	for key := range strings.SplitSeq(path, ".") {
		m, _ := f.Value.(map[string]any)
		if _, exact := m[key]; !exact {
			for other := range m {
				if strings.EqualFold(key, other) && (m[key] == nil || other < key) {
					key = other
				}
			}
		}
		f = f.child(key, m[key])
	}
	return f
}

func (f *Field) child(key string, value any) *Field {
	return &Field{Value: value, Key: key, Parent: f, faults: f.faults}
}

// Or returns the field or, if only that is set, its sibling.
func (f *Field) Or(sibling string) *Field {
	if other := f.Parent.At(sibling); !f.Set() && other.Set() {
		return other
	}
	return f
}

// Items returns the items of a list, or the values of a map in no fixed order.
func (f *Field) Items() []*Field {
	var items []*Field
	switch value := f.Value.(type) {
	case []any:
		for i, item := range value {
			items = append(items, f.child(strconv.Itoa(i), item))
		}
	case map[string]any:
		for key, item := range value {
			items = append(items, f.child(key, item))
		}
	}
	return items
}

// Texts returns the text at a path in each item, or that of each item if the path is empty.
func (f *Field) Texts(path string) []string {
	var texts []string
	for _, item := range f.Items() {
		if path != "" {
			item = item.At(path)
		}
		texts = append(texts, item.Text())
	}
	return texts
}

// Set reports whether the field has a value other than "", false, 0 or an empty list. An empty map is set.
func (f *Field) Set() bool {
	if list, isList := f.Value.([]any); isList {
		return len(list) > 0
	}
	return f.Value != nil && f.Value != "" && f.Value != false && f.Value != int64(0)
}

// Text returns a scalar as text, and "" for anything else.
func (f *Field) Text() string {
	switch value := f.Value.(type) {
	case string:
		return value
	case bool, int64, float64:
		return fmt.Sprint(value)
	}
	return ""
}

// Int returns a whole number, and 0 for anything else.
func (f *Field) Int() int64 {
	n, _ := f.Value.(int64)
	return n
}

// String returns the path in the form compute[0].name.
func (f *Field) String() string {
	if f.Parent == nil {
		return ""
	}
	if _, inList := f.Parent.Value.([]any); inList {
		return f.Parent.String() + "[" + f.Key + "]"
	}
	return strings.TrimPrefix(f.Parent.String()+"."+f.Key, ".")
}

// Report records a fault of the field. The result is valid until the next one is recorded.
func (f *Field) Report(format string, args ...any) *Fault {
	fault := Fault{Message: fmt.Sprintf(format, args...)}
	for at := f; at.Parent != nil; at = at.Parent {
		fault.Path = slices.Insert(fault.Path, 0, at.Key)
	}
	*f.faults = append(*f.faults, fault)
	return &(*f.faults)[len(*f.faults)-1]
}

// Fail is like Report, but starts the message with the field's path.
func (f *Field) Fail(format string, args ...any) *Fault {
	return f.Report("%s %s", f, fmt.Sprintf(format, args...))
}
