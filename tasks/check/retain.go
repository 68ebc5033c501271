package check

import (
	"slices"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
)

// retain keeps the objects that the accepted folders remove and that a waiting folder depends on. It reports whether
// there are any.
func retain(run *fleet.Run) bool {
	u := usage{needed: map[object.ID]bool{}, namespaces: map[string]bool{}, kinds: map[object.Kind]bool{}}
	for _, f := range run.Folders {
		if f.State == fleet.Waiting || f.Kept() && f.Progress.Wanted != "" {
			u.addFolder(f)
		}
	}
	if len(u.needed) == 0 {
		return false
	}
	lost, retained := lostItems(run), false
	// What is retained may need more.
	for grew := true; grew; retained = retained || grew {
		grew = false
		for f, items := range lost {
			lost[f] = slices.DeleteFunc(items, func(item fleet.Item) bool {
				if f.Kept() || !u.needs(item) {
					return false
				}
				grew = true
				u.keep(f, item)
				return true
			})
		}
	}
	for f := range lost {
		if i := slices.IndexFunc(f.After.Objects, func(item fleet.Item) bool { return item.Retained }); i >= 0 {
			slices.SortFunc(f.After.Objects[i:], func(a, b fleet.Item) int { return a.ID.Compare(b.ID) })
		}
	}
	return retained
}

// lostItems returns what Argo CD would prune, by folder.
func lostItems(run *fleet.Run) map[*fleet.Folder][]fleet.Item {
	stays := map[object.ID]bool{}
	for _, f := range run.Folders {
		stays[application(f.Final().App)] = true
		for _, item := range f.Final().OnHub() {
			stays[item.ID] = true
		}
	}
	lost := map[*fleet.Folder][]fleet.Item{}
	for _, f := range run.Folders {
		tornDown := slices.ContainsFunc(f.Losses, func(l fleet.Loss) bool { return !l.Released })
		if f.Kept() || !tornDown && !stays[application(f.Before.App)] {
			continue
		}
		for _, item := range f.Before.OnHub() {
			if !stays[item.ID] {
				lost[f] = append(lost[f], item)
			}
		}
	}
	return lost
}

// usage is what the output that must stay depends on.
type usage struct {
	needed     map[object.ID]bool
	namespaces map[string]bool
	kinds      map[object.Kind]bool
}

func (u usage) addFolder(f *fleet.Folder) {
	for _, item := range f.Before.OnHub() {
		u.add(item)
	}
	for _, id := range f.Before.Uses {
		u.needed[id] = true
	}
	for _, check := range f.Before.CrossChecks {
		u.needed[check.To] = u.needed[check.To] || check.Kind == finding.Needs
	}
	for _, item := range f.After.OnHub() { // it may be moving there
		u.needed[item.ID] = true
	}
}

func (u usage) add(item fleet.Item) {
	u.needed[item.ID], u.namespaces[item.ID.Namespace], u.kinds[item.ID.Kind] = true, true, true
	for _, id := range slices.Concat(item.Needs, item.Refers) {
		u.needed[id] = true
	}
}

func (u usage) needs(item fleet.Item) bool {
	return u.needed[item.ID] || item.Makes != (object.ID{}) && u.needed[item.Makes] ||
		item.ID.Kind.IsNamespace() && u.namespaces[item.ID.Name] || item.ID.Kind == object.CRD && u.kinds[item.Defines.Kind]
}

// keep leaves an object in a folder's output. If the new output has no place for it, the whole folder waits.
func (u usage) keep(f *fleet.Folder, item fleet.Item) {
	taken := slices.ContainsFunc(f.After.Objects, func(other fleet.Item) bool { return other.File == item.File })
	if taken || f.After.App != f.Before.App {
		f.Delay("a waiting cluster refers to " + item.ID.String())
		u.addFolder(f)
		return
	}
	item.Retained = true
	f.After.Objects = append(slices.Clip(f.After.Objects), item)
	u.add(item)
}
