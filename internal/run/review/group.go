package review

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"slipway.dev/slipway/internal/yaml/yamltext"
)

// Placeholder stands for each cluster's own name, or its folder's, in what several have in common.
const Placeholder = "<cluster>"

// Grouped folds what is the same in several clusters but for their names, and puts the worst and the widest first.
func (d Diff) Grouped() Diff {
	effects := group(d.Effects, Effect.forms, func(into *Effect, e Effect) {
		into.Clusters, into.Machines = append(into.Clusters, e.Clusters...), into.Machines+e.Machines
	})
	changes := group(d.Changes, Change.forms, func(into *Change, c Change) { into.Clusters = append(into.Clusters, c.Clusters...) })
	for i := range effects {
		effects[i].Clusters = slices.Compact(effects[i].Clusters)
	}
	slices.SortStableFunc(effects, func(a, b Effect) int { return cmp.Or(a.Kind.Rank()-b.Kind.Rank(), len(b.Clusters)-len(a.Clusters)) })
	slices.SortStableFunc(changes, func(a, b Change) int { return len(b.Clusters) - len(a.Clusters) })
	return Diff{effects, changes, d.Rollout}
}

// group folds items, each under that of its general forms which the most share. One that stands alone stays as it is.
func group[T any](items []T, forms func(T) []T, merge func(into *T, item T)) []T {
	general, shared := map[string]T{}, map[string]int{}
	choices := make([][]string, len(items))
	for i, item := range items {
		for _, form := range forms(item) {
			if key := string(yamltext.ToJSON(form)); !slices.Contains(choices[i], key) {
				choices[i], general[key] = append(choices[i], key), form
				shared[key]++
			}
		}
	}
	var keys []string
	members := map[string][]T{}
	for i, item := range items {
		key := slices.MaxFunc(choices[i], func(a, b string) int { return shared[a] - shared[b] })
		if members[key] == nil {
			keys = append(keys, key)
		}
		members[key] = append(members[key], item)
	}
	out := make([]T, len(keys))
	for i, key := range keys {
		out[i] = members[key][0]
		if len(members[key]) > 1 {
			out[i] = general[key]
			for _, item := range members[key] {
				merge(&out[i], item)
			}
		}
	}
	return out
}

// formsOf returns an item without its cluster's name, without its folder's, and without both. The first wins a tie,
// because a folder's name may be a word that means something else, such as prod.
func formsOf[T any](general func(names ...string) T, cluster, folder string) []T {
	base := path.Base(folder)
	switch {
	case base == cluster:
		return []T{general(cluster)}
	case len(base) > len(cluster):
		return []T{general(cluster), general(base), general(base, cluster)}
	default:
		return []T{general(cluster), general(base), general(cluster, base)}
	}
}

func (e Effect) forms() []Effect { return formsOf(e.general, e.cluster, e.Clusters[0]) }

func (c Change) forms() []Change { return formsOf(c.general, c.cluster, c.Clusters[0]) }

func (e Effect) general(names ...string) Effect {
	return Effect{Kind: e.Kind, Text: anonymous(e.Text, names)}
}

func (c Change) general(names ...string) Change {
	out := Change{Object: anonymous(c.Object, names), Action: c.Action}
	each := func(text *string) *string {
		if text == nil {
			return nil
		}
		return new(anonymous(*text, names))
	}
	for _, f := range c.Fields {
		out.Fields = append(out.Fields, Field{anonymous(f.Path, names), each(f.Before), each(f.After)})
	}
	return out
}

// anonymous puts the placeholder wherever one of the names, tried in order, stands as a whole word.
func anonymous(text string, names []string) string {
	inWord := func(at int) bool {
		return at >= 0 && at < len(text) && (unicode.IsLetter(rune(text[at])) || unicode.IsDigit(rune(text[at])))
	}
	var out strings.Builder
	for at := 0; at < len(text); {
		i := slices.IndexFunc(names, func(name string) bool {
			return name != "" && strings.HasPrefix(text[at:], name) && !inWord(at-1) && !inWord(at+len(name))
		})
		if i >= 0 {
			out.WriteString(Placeholder)
			at += len(names[i])
		} else {
			out.WriteByte(text[at])
			at++
		}
	}
	return out.String()
}
