package object

import (
	"fmt"
	"slices"
	"testing"
)

func TestDifferMatchesListsAsAsked(t *testing.T) {
	byName := Differ{ByIndex: true, ByContent: true, ItemName: func(item any) string {
		name, _ := At(item, "name").(string)
		return name
	}}
	for _, c := range []struct {
		differ        Differ
		before, after string
		want          []string
	}{
		{Differ{}, "{a: 1, b: null}", "{a: 2, c: null}", []string{"/a", "/b removed", "/c added"}},
		{Differ{}, "l: [1, 2]", "l: [1, 3]", []string{"/l"}},
		{Differ{ByIndex: true}, "l: [1, 2]", "l: [1, 3]", []string{"/l/1"}},
		{Differ{ByIndex: true}, "l: [1, 2]", "l: [1]", []string{"/l"}},
		{byName, "l: [1, 1, 2]", "l: [3, 1]", []string{"/l/1 removed", "/l/2 removed", "/l/0 added"}},
		{byName, "l: [{name: a, v: 1}]", "l: [{name: b}, {name: a, v: 2}]", []string{"/l/[name=a]/v", "/l/[name=b] added"}},
		{byName, "l: [{name: a}, {name: b}]", "l: [{name: b}, {name: a}]", []string{"/l"}},
		{byName, "l: [{name: a}, {name: a}]", "l: [{name: a}, {name: b}]", []string{"/l/1/name"}},
	} {
		var got []string
		for _, d := range c.differ.Diff(Parse([]byte(c.before)).Get(), Parse([]byte(c.after)).Get()) {
			text := Pointer(d.Path...)
			if d.Added {
				text += " added"
			} else if d.Removed {
				text += " removed"
			}
			got = append(got, text)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s to %s: got %q, want %q", c.before, c.after, got, c.want)
		}
	}
}

func TestChangedTreatsEmptyAsAbsent(t *testing.T) {
	before := Parse([]byte(`spec: {a: "", b: {c: false}, d: {}, e: [1]}`))
	after := Parse([]byte(`spec: {d: {x: 1}, e: [2], f: []}`))
	if got, want := fmt.Sprint(Changed(before, after, "spec")), "[[spec d x] [spec e]]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
