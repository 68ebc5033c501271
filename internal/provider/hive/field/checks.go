package field

import (
	"slices"
	"strings"
)

// Check reports the faults of a field. Unless it says otherwise, it accepts a field that is not set.
type Check func(*Field)

// Table has the checks of a map, by dotted path.
type Table map[string]Check

// Fields checks a map, if there is one.
func Fields(table Table) Check {
	return func(f *Field) {
		if f.Value == nil {
			return
		}
		for path, check := range table {
			check(f.At(path))
		}
	}
}

// All runs several checks.
func All(checks ...Check) Check {
	return func(f *Field) {
		for _, check := range checks {
			check(f)
		}
	}
}

// Each checks every item.
func Each(check Check) Check {
	return func(f *Field) {
		for _, item := range f.Items() {
			check(item)
		}
	}
}

// If runs a check if the condition holds.
func If(condition bool, check Check) Check {
	if condition {
		return check
	}
	return func(*Field) {}
}

// Provided keeps the faults of a check if the condition holds, and asks only when there are some.
func Provided(condition func() bool, check Check) Check {
	return func(f *Field) {
		before := len(*f.faults)
		check(f)
		if len(*f.faults) > before && !condition() {
			*f.faults = (*f.faults)[:before]
		}
	}
}

// Required refuses a field that is not set.
func Required(f *Field) {
	if !f.Set() {
		f.Fail("is required")
	}
}

// Has requires the fields at some paths of a map, if there is one.
func Has(paths ...string) Check {
	return func(f *Field) {
		if f.Value == nil {
			return
		}
		for _, path := range paths {
			Required(f.At(path))
		}
	}
}

// Positive requires a number above zero.
func Positive(f *Field) {
	if f.Int() <= 0 {
		f.Fail("must be set to a positive number")
	}
}

// NotNegative refuses a number below zero.
func NotNegative(f *Field) {
	if f.Int() < 0 {
		f.Fail("must not be negative")
	}
}

// Between limits a number.
func Between(low, high int64) Check {
	return func(f *Field) {
		if n := f.Int(); n != 0 && (n < low || n > high) {
			f.Fail("is %d, and must be from %d to %d", n, low, high)
		}
	}
}

// Forbidden refuses any value. The reason follows "cannot be set".
func Forbidden(reason string) Check {
	return func(f *Field) {
		if f.Set() {
			f.Fail("cannot be set %s", reason)
		}
	}
}

// Is refuses a text that fails a test. The message does not quote the text, which may be secret.
func Is(what string, test func(string) bool) Check {
	return func(f *Field) {
		if text := f.Text(); text != "" && !test(text) {
			f.Fail("must be %s", what)
		}
	}
}

// OneOf limits a text to some values.
func OneOf(values ...string) Check {
	return func(f *Field) {
		if text := f.Text(); text != "" && !slices.Contains(values, text) {
			f.Fail("is %q, and must be one of [%s]", text, strings.Join(values, ", "))
		}
	}
}

// MaxLength limits the length of a text.
func MaxLength(limit int) Check {
	return func(f *Field) {
		if len(f.Text()) > limit {
			f.Fail("is over the limit of %d characters", limit)
		}
	}
}

// MaxItems limits the size of a list or a map.
func MaxItems(limit int) Check {
	return func(f *Field) {
		if n := len(f.Items()); n > limit {
			f.Fail("has %d entries, and the limit is %d", n, limit)
		}
	}
}

// Unique refuses a list in which two items have one text at a path, or are equal if the path is empty.
func Unique(path string) Check {
	return func(f *Field) {
		seen := map[string]bool{}
		for _, text := range f.Texts(path) {
			if seen[text] && text != "" {
				f.Fail("lists %s twice", text)
			}
			seen[text] = true
		}
	}
}

// Needs requires siblings of a field that is set.
func Needs(siblings ...string) Check {
	return func(f *Field) {
		for _, sibling := range siblings {
			if f.Set() && !f.Parent.At(sibling).Set() {
				f.Fail("needs %s", sibling)
			}
		}
	}
}

// Excludes refuses a field that is set together with a sibling.
func Excludes(sibling string) Check {
	return func(f *Field) {
		if f.Set() && f.Parent.At(sibling).Set() {
			f.Fail("cannot be set together with %s", sibling)
		}
	}
}

// ExactlyOne requires one of some fields of a map, even if there is no map.
func ExactlyOne(keys ...string) Check {
	return func(f *Field) {
		set := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return !f.At(key).Set() })
		if len(set) == 0 {
			f.Fail("needs one of %s", strings.Join(keys, ", "))
		} else if len(set) > 1 {
			f.Fail("has %s, and may have only one", strings.Join(set, " and "))
		}
	}
}
