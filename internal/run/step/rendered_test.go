package step

import (
	"encoding/json"
	"math"
	"os"
	"strings"
	"testing"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/test/fixture"
)

func TestTheCacheKeepsValuesExactly(t *testing.T) {
	value := map[string]any{
		"numbers": []any{int64(math.MinInt64), int64(0), -1.5e300, json.Number("18446744073709551615")},
		"texts":   []any{"", "\xff\x00", strings.Repeat("é", 200)},
		"":        []any{nil, true, false, []any{}, map[string]any{}},
	}
	d := decoder{appendValue(nil, value)}
	fixture.Same(t, "the value", any(value), d.value())
	fixture.Same(t, "the bytes left", 0, len(d.rest))
}

func configMap(name, value string) object.Object {
	return object.Parse([]byte(fixture.ConfigMap(name, value)))
}

// built returns a workspace in which Build has written two objects for the folder f.
func built(t *testing.T) (Workspace, *State) {
	t.Helper()
	w, state := Workspace(t.TempDir()), &State{}
	fixture.Must(t, w.Reset())
	fixture.Must(t, w.WithCache(state, func(c *Cache) error {
		return w.Build(c, &fleet.Folder{Path: "f"}, func(f *fleet.Folder) error {
			f.Objects = object.Set{configMap("a", "long"), configMap("b", "long")}
			return nil
		})
	}))
	return w, state
}

func TestPatchSeesEveryEditAndLeavesOnlyItsOwnFiles(t *testing.T) {
	a, b, other := configMap("a", "long"), configMap("b", "long"), configMap("c", "long")
	for name, test := range map[string]struct {
		write  fixture.Files
		remove string
		want   object.Set
	}{
		"no edit":       {want: object.Set{a, b}},
		"the same size": {write: fixture.Files{"configmap-b.yaml": string(other.YAML())}, want: object.Set{a, other}},
		"appended":      {write: fixture.Files{"configmap-b.yaml": string(b.YAML()) + "---\n" + string(other.YAML())}, want: object.Set{a, b, other}},
		"emptied":       {write: fixture.Files{"configmap-b.yaml": ""}, want: object.Set{a}},
		"added":         {write: fixture.Files{"c.yaml": string(other.YAML())}, want: object.Set{a, b, other}},
		"removed":       {remove: "configmap-b.yaml", want: object.Set{a}},
		"replaced":      {write: fixture.Files{"c.yaml": string(other.YAML())}, remove: "configmap-b.yaml", want: object.Set{a, other}},
	} {
		t.Run(name, func(t *testing.T) {
			w, state := built(t)
			dir := w.Path(rendered, "f")
			fixture.Read(t, dir).With(test.write).Without(test.remove).Write(t, dir)
			shorter, f := configMap("a", "s"), &fleet.Folder{Path: "f"}
			fixture.Must(t, w.WithCache(state, func(c *Cache) error {
				return w.Patch(c, f, func(f *fleet.Folder) error {
					fixture.Same(t, "the objects", test.want, f.Objects)
					f.Objects = object.Set{shorter, other}
					f.Files = map[string][]byte{"configmap-a.yaml": shorter.YAML(), "configmap-c.yaml": other.YAML()}
					f.After.Objects = fleet.Items(f.Objects.Index())
					return nil
				})
			}))
			want := fixture.Files{"configmap-a.yaml": string(shorter.YAML()), "configmap-c.yaml": string(other.YAML())}
			fixture.Same(t, "the files", want, fixture.Read(t, dir))
			fixture.Must(t, w.WithCache(state, func(c *Cache) error { return w.Final(c, f) }))
			fixture.Same(t, "the final objects", object.Set{shorter, other}, f.Objects)
		})
	}
}

func TestADamagedCacheIsAnError(t *testing.T) {
	w, state := built(t)
	fixture.Must(t, os.WriteFile(w.Path(cacheFile), make([]byte, state.Cached["f"].Size), 0o644))
	err := w.WithCache(state, func(c *Cache) error { return w.Final(c, &fleet.Folder{Path: "f"}) })
	if err == nil || !strings.Contains(err.Error(), "is damaged") {
		t.Errorf("the error is %v", err)
	}
}
