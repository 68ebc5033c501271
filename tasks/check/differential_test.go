package check_test

import (
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/object/schema"
	"slipway.dev/slipway/internal/provider/capi"
	"slipway.dev/slipway/internal/provider/hive"
	"slipway.dev/slipway/internal/provider/hypershift"
	"slipway.dev/slipway/internal/repo/patch"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/hub"
)

func pointers(value any, at string) []string {
	all := []string{at}
	list, _ := value.([]any)
	for i, item := range list {
		all = append(all, pointers(item, fmt.Sprint(at, "/", i))...)
	}
	m, _ := value.(map[string]any)
	for _, key := range object.KeysOf(m, nil) {
		all = append(all, pointers(m[key], at+object.Pointer(key))...)
	}
	return all
}

// mutate makes one slip or edit somewhere in an object's spec or labels. Many leave it valid.
func mutate(random *rand.Rand, o object.Object) object.Object {
	places := append(pointers(o["spec"], "/spec"), "/metadata/labels")
	for {
		at := places[random.IntN(len(places))]
		old, _ := patch.Get(map[string]any(o), at)
		similar := old
		if n, isNumber := old.(int64); isNumber {
			similar = n + int64(random.IntN(5)-2)
		} else if text, isText := old.(string); isText {
			similar = text + "x"
		}
		odd := []any{nil, "", "Not Valid!", int64(-1), int64(1) << 40, 1.5, true, []any{}, map[string]any{}, map[string]any{"k": "v"}}
		op := []patch.Op{
			{Op: "remove", Path: at}, {Op: "add", Path: at + "/unknown", Value: "x"}, {Op: "copy", From: at + "/0", Path: at + "/-"},
			{Op: "add", Path: at, Value: odd[random.IntN(len(odd))]}, {Op: "replace", Path: at, Value: similar}, {Op: "replace", Path: at, Value: similar},
		}[random.IntN(6)]
		if mutated, err := patch.Apply(map[string]any(o), []patch.Op{op}, 1e6); err == nil {
			return mutated.(map[string]any)
		}
	}
}

// agreeWithServer compares our verdict on mutations of valid objects, as creates and as updates, with a strict dry run.
func agreeWithServer(t *testing.T, crds files, valid object.Set, each int) {
	dir := crds.Dir(t)
	h, schemas := server.Use(t, dir), schema.NewSet(source.New(tree.Folder(dir)), crds.Names(), nil)
	random, seen := rand.New(rand.NewPCG(4, 4)), map[string]int{}
	for _, o := range valid {
		validator, err := schemas.For(o, nil)
		fixture.Must(t, err)
		fixture.Must(t, h.Create(t, o))
		live := (&unstructured.Unstructured{Object: o}).DeepCopy()
		fixture.Must(t, h.Client.Get(t.Context(), client.ObjectKeyFromObject(live), live))
		for range each {
			mutated := mutate(random, o)
			invalid, frozen := validator.Create(mutated), validator.Update(o, mutated)
			sent := (&unstructured.Unstructured{Object: mutated}).DeepCopy()
			sent.SetName(o.Name() + "2")
			onCreate := h.Create(t, sent.Object, client.DryRunAll)
			sent.SetName(o.Name())
			sent.SetResourceVersion(live.GetResourceVersion())
			onUpdate := h.Client.Update(t.Context(), sent, client.DryRunAll, client.FieldValidation("Strict"))
			if finding.HasError(invalid) != (onCreate != nil) || finding.HasError(slices.Concat(invalid, frozen)) != (onUpdate != nil) {
				t.Errorf("%s\nwe say %+v and %+v\nthe server says on create: %v\nand on update: %v", mutated.YAML(), invalid, frozen, onCreate, onUpdate)
			}
			seen[fmt.Sprintf("create refused %t, update refused %t", onCreate != nil, onUpdate != nil)]++
		}
	}
	t.Log(seen)
	if len(seen) != 3 {
		t.Errorf("the mutations should be valid, invalid and frozen ones, but are %v", seen)
	}
}

func exampleObjects(t *testing.T, groups ...string) object.Set {
	rendered := drive.Render(t, fixture.Read(t, fixture.Root(t, "examples/fleet")))
	var objects object.Set
	for _, name := range rendered.Names() {
		o := object.Parse([]byte(rendered[name]))
		if path.Ext(name) == ".yaml" && hasCRD(o, groups) && len(objects.OfKind(o.Kind())) == 0 {
			objects = append(objects, o)
		}
	}
	return objects
}

func TestSchemasAgreeWithTheServer(t *testing.T) {
	crds := files{"widgets.yaml": widgetCRD(t)}
	for _, kind := range []string{"clusters", "machinedeployments"} {
		name := "cluster.x-k8s.io_" + kind + ".yaml"
		crds[name] = fixture.Read(t, hub.Module(t, "sigs.k8s.io/cluster-api", "core/config/crd/bases"))[name]
	}
	agreeWithServer(t, crds, append(exampleObjects(t, capi.Group), object.Parse([]byte(widget))), 120)
}

func TestCorpusSchemasAgreeWithTheServer(t *testing.T) {
	crds := fixture.Read(t, fixture.Corpus(t, "crds"))
	crds = crds.Without(slices.DeleteFunc(crds.Names(), func(name string) bool { return name[0] == 'h' })...)
	agreeWithServer(t, crds, exampleObjects(t, hive.Group, hypershift.Group), 60)
}
