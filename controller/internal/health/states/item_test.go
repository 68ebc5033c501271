package states_test

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"slipway.dev/slipway/internal/object"
)

// item is an object, as layers of YAML in flow style with no outer braces, each a merge patch on those before it.
type item struct {
	layers []string
	// before is a patch that produces its first generation, if it is in its second.
	before string
	// declaration is what the FleetCluster says of it besides its name.
	declaration                 string
	absent, undeclared, deleted bool
}

func base(apiVersion, kind, layer string) item {
	return item{}.with("apiVersion: %s, kind: %s, metadata: {name: NAME, namespace: NAME}", apiVersion, kind).with("%s", layer)
}

func (it item) with(format string, args ...any) item {
	it.layers = append(slices.Clone(it.layers), fmt.Sprintf(format, args...))
	return it
}

// is sets conditions, written TYPE=STATUS[(SEVERITY)][/REASON][@GENERATION][: MESSAGE], in place of any of the same type.
func (it item) is(conditions ...string) item {
	for _, c := range conditions {
		it = it.with("status: {conditions: [%q]}", c)
	}
	return it
}

func (it item) editedFrom(patch string) item {
	it.before = patch
	return it
}

func (it item) declaring(fields string) item {
	it.declaration = fields
	return it
}

func (it item) notOnTheHub() item {
	it.absent = true
	return it
}

func (it item) notDeclared() item {
	it.undeclared = true
	return it
}

func (it item) beingDeleted() item {
	it.deleted = true
	return it.with("metadata: {finalizers: [example.com/held]}")
}

func (it item) object(name string, e era) object.Object {
	o := object.Object{}
	for _, layer := range it.layers {
		merge(o, parse(layer, name))
	}
	if e == older {
		toV1beta1(o)
	}
	return o
}

func parse(layer, name string) object.Object {
	soon := strconv.Quote(time.Now().Add(10 * time.Second).UTC().Format(time.RFC3339))
	o := object.Parse([]byte("{" + strings.NewReplacer("NAME", name, "SOON", soon).Replace(layer) + "}\n"))
	if o == nil {
		panic("this is no YAML: " + layer)
	}
	return o
}

func merge(into, patch map[string]any) {
	for key, value := range patch {
		switch v := value.(type) {
		case nil:
			delete(into, key)
		case map[string]any:
			if _, has := into[key].(map[string]any); !has {
				into[key] = map[string]any{}
			}
			merge(into[key].(map[string]any), v)
		default:
			if key == "conditions" {
				value = withConditions(object.Object(into).List(key), v.([]any))
			}
			into[key] = value
		}
	}
}

func withConditions(all, short []any) []any {
	for _, text := range short {
		c := condition(text.(string))
		all = append(slices.DeleteFunc(all, func(old any) bool { return old.(map[string]any)["type"] == c["type"] }), c)
	}
	return all
}

var conditionForm = regexp.MustCompile(`^([\w./-]+)=(\w+)(?:\((\w+)\))?(?:/([\w,]+))?(?:@(\d+))?(?:: (.*))?$`)

func condition(text string) map[string]any {
	m := conditionForm.FindStringSubmatch(text)
	reason := cmp.Or(m[4], "AsExpected")
	c := map[string]any{"type": m[1], "status": m[2], "reason": reason, "message": cmp.Or(m[6], "about "+reason), "lastTransitionTime": "2024-01-01T00:00:00Z"}
	if m[3] != "" {
		c["severity"] = m[3]
	}
	if generation, err := strconv.ParseInt(m[5], 10, 64); err == nil {
		c["observedGeneration"] = generation
	}
	return c
}
