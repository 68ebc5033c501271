package adopt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/text/english"
	"slipway.dev/slipway/internal/text/escape"
	"slipway.dev/slipway/internal/text/style"
)

// Problem is the category of an item.
type Problem string

// The problems.
const (
	Unpublished Problem = "unpublished"
	Unguarded   Problem = "unguarded"
	Cascade     Problem = "cascade"
	Syncing     Problem = "syncing"
	NameTaken   Problem = "name"
	Pruned      Problem = "pruned"
	Refused     Problem = "refused"
	Changed     Problem = "changed"
	Created     Problem = "created"
	Unsynced    Problem = "unsynced"
)

// headings are in the order in which to fix the problems.
var headings = []heading{
	{Unpublished, "Not published"},
	{Unguarded, "Not guarded"},
	{Cascade, "Applications whose deletion would cascade"},
	{Syncing, "Applications that still sync"},
	{NameTaken, "Names that slipway's Applications cannot have"},
	{Pruned, "The first sync would delete"},
	{Refused, "The hub would refuse"},
	{Changed, "The first sync would change"},
	{Created, "The first sync would create"},
	{Unsynced, "Not synced yet"},
}

type heading struct {
	problem Problem
	text    string
}

func (p Problem) rank() int {
	return slices.IndexFunc(headings, func(h heading) bool { return h.problem == p })
}

// Item is one thing to do before the handover.
type Item struct {
	Problem Problem `json:"problem"`
	// Object is Kind/namespace/name.
	Object  string `json:"object"`
	Folder  string `json:"folder,omitempty"`
	Message string `json:"message"`
	// Objects are those that an Application puts at risk.
	Objects []string `json:"objects,omitempty"`
	Fields  []Field  `json:"fields,omitempty"`
	Fix     string   `json:"fix"`
	Command string   `json:"command,omitempty"`
}

// Field is a value before and after the first sync, as JSON. It is empty where there is none.
type Field struct {
	Path   string `json:"path"`
	Live   string `json:"live,omitempty"`
	Synced string `json:"synced,omitempty"`
}

// Report is the list of what to do.
type Report struct {
	Branches   []Branch `json:"branches"`
	Items      []Item   `json:"items"`
	NotChecked []string `json:"notChecked"`
	// Objects counts the published ones, and HandedOver those of them that slipway's Applications have in sync.
	Objects    int `json:"objects"`
	HandedOver int `json:"handedOver"`
	// Others are the ApplicationSets and Applications that still track published objects.
	Others []string `json:"others"`
	// UnusedIgnores are the globs of Options.Ignore that match nothing.
	UnusedIgnores []string `json:"unusedIgnores,omitempty"`
}

// Failed reports whether anything is left to do or was not checked.
func (r Report) Failed() bool { return len(r.Items)+len(r.NotChecked) > 0 }

// sort groups the items that share a fix.
func (r Report) sort() {
	slices.SortStableFunc(r.Items, func(a, b Item) int { return cmp.Or(a.Problem.rank()-b.Problem.rank(), strings.Compare(a.Fix, b.Fix)) })
}

// Text formats the report. A fix and its commands follow the items that share it.
func (r Report) Text(style style.Style) string {
	var out strings.Builder
	for _, b := range r.Branches {
		if b.Commit != "" {
			fmt.Fprintln(&out, escape.Line(fmt.Sprintf("The branch %s of %s is at %.12s.", b.Name, b.Repo, b.Commit)))
		}
	}
	for _, glob := range r.UnusedIgnores {
		const unused = " matches no object that was checked: it takes Kind/namespace/name, and * stops at a slash."
		fmt.Fprintln(&out, style.Yellow(escape.Line("--ignore "+escape.Shell(glob)+unused)))
	}
	var previous Problem
	for start, end := 0, 0; start < len(r.Items); start = end {
		first := r.Items[start]
		for end < len(r.Items) && r.Items[end].Problem == first.Problem && r.Items[end].Fix == first.Fix {
			end++
		}
		if first.Problem != previous {
			fmt.Fprintf(&out, "\n%s\n", style.Bold(headings[first.Problem.rank()].text))
		}
		writeGroup(&out, r.Items[start:end], style)
		previous = first.Problem
	}
	if len(r.NotChecked) > 0 {
		fmt.Fprintf(&out, "\n%s\n", style.Bold("Not checked"))
	}
	for _, gap := range r.NotChecked {
		fmt.Fprintf(&out, "  %s\n", escape.Line(gap))
	}
	fmt.Fprintf(&out, "\n%d to do, %d not checked. slipway's Applications sync %d of %s.\n",
		len(r.Items), len(r.NotChecked), r.HandedOver, english.Count(r.Objects, "published object"))
	if !r.Failed() && len(r.Others) > 0 {
		fmt.Fprintln(&out, escape.Line("Ready to hand over from "+english.List(r.Others)+": see docs/adoption.md."))
	} else if !r.Failed() && r.HandedOver == 0 && r.Objects > 0 {
		fmt.Fprintln(&out, "Ready to install slipway's ApplicationSet: see docs/adoption.md.")
	}
	return out.String()
}

func writeGroup(out *strings.Builder, items []Item, style style.Style) {
	for _, item := range items {
		fmt.Fprintf(out, "  %s\n", escape.Line(item.Object+": "+item.Message))
		for _, f := range item.Fields {
			live, synced := escape.Line(cmp.Or(f.Live, "(none)")), escape.Line(cmp.Or(f.Synced, "(none)"))
			fmt.Fprintf(out, "    %s: %s → %s\n", escape.Line(f.Path), style.Red(live), style.Green(synced))
		}
	}
	fmt.Fprintf(out, "  → %s\n", escape.Line(items[0].Fix))
	written := map[string]bool{"": true}
	for _, item := range items {
		if !written[item.Command] {
			written[item.Command] = true
			fmt.Fprintf(out, "    %s\n", escape.Line(item.Command))
		}
	}
}
