package pipelines

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/step"
	"slipway.dev/slipway/internal/text/english"
	"slipway.dev/slipway/internal/text/suggest"
	"slipway.dev/slipway/tasks/fetch"
	"slipway.dev/slipway/tasks/report"
)

// Selection is what Show prints.
type Selection struct {
	// Cluster is a folder's path, or the name of a cluster, an Application or a folder.
	Cluster string
	// Object is KIND or KIND/NAME, or empty for all.
	Object string
	Blame  bool
}

// Show returns the final YAML of one folder, or the errors that keep it from rendering. It runs no rule.
func Show(ctx context.Context, at fetch.Location, s Selection, opts Options) (string, []finding.Finding, error) {
	in, done, err := fetch.Source(ctx, at)
	if err != nil {
		return "", nil, err
	}
	defer done()
	j, err := plan(ctx, in, opts)
	if err != nil {
		return "", nil, err
	} else if finding.HasError(j.run.Findings) {
		return "", j.run.Findings, nil
	}
	r := newRenderer(in.Repo, j.cfg, j.run, nil)
	f, err := r.find(ctx, path.Clean(s.Cluster))
	if err != nil {
		return "", nil, err
	} else if f.Objects == nil {
		return "", f.After.Findings, nil
	}
	objects, err := objectsNamed(f, s.Object)
	if err != nil || !s.Blame {
		return report.Objects(objects, f.Objects, nil), nil, err
	}
	blame, err := r.builder.Blame(f)
	return report.Objects(objects, f.Objects, blame.Of), nil, err
}

// find returns the folder that a name means, rendered. It renders the others only if the name is not a folder's.
func (r *renderer) find(ctx context.Context, name string) (*fleet.Folder, error) {
	render := r.through(step.Built, step.Patched)
	if f := r.run.Folder(name); f != nil {
		return f, render(f)
	}
	hasName := func(f *fleet.Folder) bool { return slices.Contains(namesOf(f), name) }
	var namesakes, others []*fleet.Folder
	for _, f := range r.run.Folders {
		if path.Base(f.Path) == name {
			namesakes = append(namesakes, f)
		} else {
			others = append(others, f)
		}
	}
	err := fleet.Each(ctx, namesakes, render)
	if err == nil && !slices.ContainsFunc(namesakes, hasName) {
		err = fleet.Each(ctx, others, render, func(f *fleet.Folder) error {
			if !hasName(f) {
				f.Objects, f.Files = nil, nil
			}
			return nil
		})
	}
	found := slices.DeleteFunc(slices.Clone(r.run.Folders), func(f *fleet.Folder) bool { return !hasName(f) })
	if len(found) == 0 {
		found = namesakes
	}
	if err != nil || len(found) != 1 {
		return nil, cmp.Or(err, notOneFolder(name, found, r.run.Folders))
	}
	return found[0], nil
}

// namesOf returns the names of a rendered folder's Application and clusters.
func namesOf(f *fleet.Folder) []string {
	names := []string{f.After.App}
	for _, id := range fleet.Clusters(f.After.Objects) {
		names = append(names, id.Name)
	}
	return names
}

func notOneFolder(name string, found, all []*fleet.Folder) error {
	var paths, known []string
	for _, f := range found {
		paths = append(paths, f.Path)
	}
	if len(found) > 0 {
		return exit.Usagef("%s may be %s: give the path", name, english.List(paths))
	}
	for _, f := range all {
		known = append(append(known, f.Path), namesOf(f)...)
	}
	return exit.Usagef("%s", strings.TrimSpace("no selected folder that renders has the path or cluster "+name+". "+
		suggest.DidYouMean(name, slices.Values(known))))
}

func objectsNamed(f *fleet.Folder, selector string) (object.Set, error) {
	kind, name, _ := strings.Cut(selector, "/")
	var objects object.Set
	kinds, names := map[string]bool{}, []string(nil)
	for _, o := range f.Objects {
		is := func(text string) bool { return strings.EqualFold(kind, text) }
		kinds[o.Kind().Name] = true
		if kind == "" || is(o.Kind().Name) || is(o.Kind().Name+"s") || is(o.Kind().String()) {
			names = append(names, o.Name())
			if name == "" || name == o.Name() {
				objects = append(objects, o)
			}
		}
	}
	switch {
	case len(names) == 0:
		return nil, exit.Usagef("%s has no %s, but %s", f.Path, kind, strings.Join(slices.Sorted(maps.Keys(kinds)), ", "))
	case len(objects) == 0:
		return nil, exit.Usagef("%s has no %s named %s, but %s", f.Path, kind, name, english.List(names))
	default:
		return objects, nil
	}
}
