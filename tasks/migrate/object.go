package migrate

import (
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"

	kjson "sigs.k8s.io/json"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/capi"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/yaml/yamledit"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

func objectOf(n *yamledit.Node) object.Object {
	o, _ := n.Value().(map[string]any)
	return o
}

// migrateObject edits a v1beta1 object, or a merge patch for one, to match the result of upstream's converter.
func migrateObject(n *yamledit.Node, patch bool) []finding.Finding {
	old := objectOf(n)
	e := &editor{namespace: old.Namespace()}
	converted, err := capi.Convert(filled(withoutDirectives(old)))
	if err != nil {
		e.manual(n.Line(), "fix it, and migrate again", "%v", err)
		return e.findings
	}
	n.Entry("apiVersion").SetText(converted.APIVersion())
	e.apply(n, append(rulesFor(old.Kind().Name), drop("status", "it is the hub's to write")))
	if annotations := n.At("metadata", "annotations"); annotations.Entry(capi.ConversionData) != nil {
		annotations.Remove(annotations.Entry(capi.ConversionData))
	}
	if converted["spec"] == nil && old.Kind() == capi.Cluster && !patch && capi.Zero(n.At("spec").Value()) {
		return e.findings // its CRD requires a spec with something in it
	}
	if spec := n.Entry("spec"); spec != nil && !finding.HasError(e.findings) {
		e.align(n, spec, converted["spec"], patch)
	}
	path, differs := capi.Differs(filled(objectOf(n))["spec"], converted["spec"], "spec")
	if differs && !patch && !finding.HasError(e.findings) && n.At("spec") != nil {
		e.manual(n.Line(path...), "if v1beta1 does not know the field either, correct or remove it; else migrate this object by hand",
			"%s is not what Cluster API's own conversion gives", pathText(path))
	}
	return e.findings
}

// withoutDirectives returns a copy of o without the $patch directives of a merge patch.
func withoutDirectives(o object.Object) object.Object {
	var strip func(any) any
	strip = func(value any) any {
		switch v := value.(type) {
		case map[string]any:
			delete(v, "$patch")
			for key, item := range v {
				v[key] = strip(item)
			}
		case []any:
			for i, item := range v {
				v[i] = strip(item)
			}
		}
		return value
	}
	return strip(object.Clone(map[string]any(o))).(map[string]any)
}

// align removes the empty values that the conversion removes, many of which v1beta2 rejects, and copies the scalars
// that it changes. In a patch, an empty value overrides the base's, so it becomes null, which removes the field.
func (e *editor) align(parent *yamledit.Node, field *yamledit.Entry, converted any, patch bool) {
	n := field.Value
	fields, _ := converted.(map[string]any)
	items, _ := converted.([]any)
	for i, inner := range n.Entries() {
		if n.IsMap() && inner.Key != "<<" {
			e.align(n, inner, fields[inner.Key], patch)
		} else if i < len(items) && items[i] != nil {
			e.align(n, inner, items[i], false)
		}
	}
	value := n.Value()
	scalar := !n.IsMap() && !n.IsList()
	switch empty := len(n.Entries()) == 0 && capi.Zero(value); {
	case value == nil && patch:
	case converted == nil && empty && patch && !n.IsMap():
		field.Value = yamledit.New(nil)
	case converted == nil && (empty || field.Key == "readOnly" && value == true): // of two volumes with one hostPath, both get the first's
		parent.Remove(field)
		if scalar && value != nil {
			e.lossy(field.Line, "%s: %s is dropped: Cluster API converts it to unset", field.Key, yamltext.ToJSON(value))
		}
	case scalar && converted != nil && reflect.TypeOf(value) == reflect.TypeOf(converted) &&
		value != converted && !word.MatchString(n.Text()):
		e.lossy(field.Line, "%s changes from %v to %v, as in Cluster API's own conversion", field.Key, value, converted)
		field.Value = yamledit.New(converted)
	}
}

// rewritten returns the migrated form of an object, with its variables. Other kinds are returned unchanged.
func rewritten(o object.Object) object.Object {
	if !capi.Old(o) {
		return o
	}
	n := yamledit.New(map[string]any(o))
	migrateObject(n, false)
	return objectOf(n)
}

// halfMigrated reports the v1beta1 fields of a v1beta2 object, which the hub would prune or reject.
func halfMigrated(n *yamledit.Node) []finding.Finding {
	o, e := withoutDirectives(objectOf(n)), &editor{}
	t := capi.Type(capi.Source{Kind: o.Kind(), Version: o.Version()})
	if t == nil || o.Version() != capi.Version {
		return nil
	}
	const hint = "set apiVersion back to v1beta1 if the rest is still that, and migrate again; else move the field by hand"
	unknown, err := kjson.UnmarshalStrict(yamltext.ToJSON(object.Object{"spec": filled(o)["spec"]}),
		reflect.New(t).Interface(), kjson.DisallowUnknownFields)
	if err != nil {
		e.manual(n.Line("spec"), hint, "it says v1beta2, and is not: %v", err)
	}
	for _, unknownErr := range unknown {
		field, _ := errors.AsType[kjson.FieldError](unknownErr) // an unknown field's is one
		path := strings.FieldsFunc(field.FieldPath(), func(r rune) bool { return strings.ContainsRune(".[]", r) })
		if to, stays := mapPath(o.Kind().Name, path, true); stays && !slices.Equal(to, path) {
			e.manual(n.Line(path...), hint, "it says v1beta2, and still has %s, which is %s there", pathText(path), pathText(to))
		} else {
			e.manual(n.Line(path...), hint, "it says v1beta2, which has no %s", pathText(path))
		}
	}
	e.refusedValues(n.At("spec"))
	return e.findings
}

// refusedValues reports the invalid values that a manual migration often leaves in a kubeadm configuration.
func (e *editor) refusedValues(n *yamledit.Node) {
	for _, field := range n.Entries() {
		items, names := field.Value.Entries(), map[string]bool{}
		if len(items) == 0 && field.Value.IsMap() &&
			slices.Contains(strings.Fields("dns etcd apiServer scheduler controllerManager discovery nodeRegistration"), field.Key) {
			e.manual(field.Line, "remove it", "it says v1beta2, which refuses an empty %s", field.Key)
		}
		for i := 0; i < len(items) && strings.HasSuffix(field.Key, "xtraArgs") && field.Value.IsList(); i++ {
			if name := items[i].Value.At("name").Text(); names[name] {
				e.manual(items[i].Line, "keep one", "it says v1beta2, which refuses the argument %s twice", name)
			} else {
				names[name] = true
			}
		}
		if !slices.Contains([]string{"variables", "patches"}, field.Key) { // those hold values of any shape
			e.refusedValues(field.Value)
		}
	}
}

func isIndex(step string) bool {
	_, err := strconv.Atoi(step)
	return err == nil || step == "-" || step == "*" || strings.HasPrefix(step, "[")
}

// placed is a value after it has been put at a path of an otherwise empty object, and the rules have run.
type placed struct {
	// path is where it is now, with the steps into lists as they were given. It is nil if the value was dropped.
	path []string
	// arg is set if it is the value of an argument, and path then leads to the list.
	arg string
	// split is set if parts of the value moved elsewhere.
	split    bool
	findings []finding.Finding
}

// place runs a kind's rules on a field's value, which it edits, as if that were at a path.
func place(kind string, path []string, field *yamledit.Entry, indexed bool) placed {
	key, root := field.Key, yamledit.New(map[string]any{})
	defer func() { field.Key = key }()
	stepOf, holder := map[*yamledit.Node]string{}, root
	for i, step := range path {
		next := field
		if i+1 < len(path) && indexed && isIndex(path[i+1]) && !strings.HasSuffix(step, "xtraArgs") {
			next = yamledit.Field(step, yamledit.New([]any{}))
		} else if i+1 < len(path) {
			next = yamledit.Field(step, yamledit.New(map[string]any{}))
		}
		next.Key, stepOf[holder] = step, step
		holder.Append(next)
		holder = next.Value
	}
	// The rules work on a copy, so that the field stays in the caller's document.
	stand := *field
	swap(root, field, &stand)
	e := &editor{}
	e.apply(root, rulesFor(kind))
	field.Value = stand.Value
	p := placed{findings: e.findings}
	p.find(root, &stand, nil, stepOf)
	return p
}

func swap(n *yamledit.Node, old, replacement *yamledit.Entry) {
	if first := n.Entries()[0]; first != old {
		swap(first.Value, old, replacement)
	} else {
		n.Replace(old, replacement)
	}
}

func (p *placed) find(n *yamledit.Node, field *yamledit.Entry, at []string, stepOf map[*yamledit.Node]string) {
	isArgs := n.IsList() && len(at) > 0 && strings.HasSuffix(at[len(at)-1], "xtraArgs")
	for _, e := range n.Entries() {
		step := e.Key
		if n.IsList() {
			step = stepOf[n]
		}
		switch {
		case e == field:
			p.path = append(slices.Clone(at), step)
		case isArgs && e.Value.Entry("value") == field:
			p.path, p.arg = at, e.Value.At("name").Text()
		case e.Value.IsMap() || e.Value.IsList():
			p.find(e.Value, field, append(slices.Clone(at), step), stepOf)
		default:
			p.split = true
		}
	}
}

// mapPath returns where a field is in v1beta2, and false if it is gone. An argument is picked as [name=NAME].
func mapPath(kind string, path []string, indexed bool) ([]string, bool) {
	if len(path) == 0 {
		return path, true
	}
	p := place(kind, path, yamledit.Field("", yamledit.New("1s")), indexed)
	if p.arg != "" {
		return append(p.path, "[name="+p.arg+"]", "value"), true
	}
	return p.path, p.path != nil
}
