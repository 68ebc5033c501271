package migrate

import (
	"cmp"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/capi"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/yaml/yamledit"
)

func clusterClassKind() object.Kind {
	return object.Kind{Group: capi.Group, Name: "ClusterClass"}
}

// isCoreKind reports whether a reference or selector names one of Cluster API's own kinds. An infrastructure provider's
// kinds keep their version and patches.
func isCoreKind(ref object.Object) bool { return slices.Contains(capi.Kinds(), ref.Kind()) }

// templates are the templates in all files before the migration.
type templates []fileObject

type fileObject struct {
	file string
	object.Object
}

// lookup returns the template that a reference names, or nil.
type lookup func(ref object.Object) object.Object

func (m *migration) templates() (all templates) {
	for _, f := range m.each() {
		for i := 0; i < len(f.Docs) && !f.asPatch; i++ {
			for _, n := range objectsIn(f.Docs[i].Root) {
				if o := objectOf(n); isCoreKind(o) && strings.HasSuffix(o.Kind().Name, "Template") {
					all = append(all, fileObject{f.name, o})
				}
			}
		}
	}
	return all
}

// near returns a lookup that searches a file, then its folder, then all files. It finds nothing if the nearest matches
// differ.
func (all templates) near(file, namespace string) lookup {
	return func(ref object.Object) object.Object {
		found := all.named(file, namespace, ref)
		if len(found) == 0 || slices.ContainsFunc(found,
			func(t fileObject) bool { return !reflect.DeepEqual(t.Object["spec"], found[0].Object["spec"]) }) {
			return nil
		}
		return found[0].Object
	}
}

func (all templates) named(file, namespace string, ref object.Object) templates {
	fits := slices.DeleteFunc(slices.Clone(all), func(t fileObject) bool {
		return t.Kind() != ref.Kind() || t.Name() != ref.String("name") || namespace != "" && cmp.Or(t.Namespace(), namespace) != namespace
	})
	for _, far := range []func(fileObject) bool{
		func(t fileObject) bool { return t.file != file }, func(t fileObject) bool { return path.Dir(t.file) != path.Dir(file) },
	} {
		if near := slices.DeleteFunc(slices.Clone(fits), far); len(near) > 0 {
			return near
		}
	}
	return fits
}

// in returns a lookup that searches the rendered objects first.
func (all templates) in(rendered object.Set, namespace string) lookup {
	var first templates
	for _, o := range rendered {
		first = append(first, fileObject{"", o})
	}
	return append(first, all...).near("", namespace)
}

// slot is a place of a class that holds a template of Cluster API's own.
type slot struct {
	// role is the key of matchResources that selects it, and class the name of its workers.
	role, class string
	path        []string
	ref         object.Object
}

// slotsOf returns the slots of a class of either version.
func slotsOf(class object.Object) (slots []slot) {
	add := func(role, name string, holder object.Object, at ...string) {
		for _, path := range [][]string{{"ref"}, {"templateRef"}, {"bootstrap", "templateRef"}, {"template", "bootstrap", "ref"}} {
			if ref := holder.Map(path...); isCoreKind(ref) {
				slots = append(slots, slot{role, name, slices.Concat(at, path), ref})
			}
		}
	}
	add("controlPlane", "", class.Map("spec", "controlPlane"), "spec", "controlPlane")
	for _, role := range []string{"machineDeployment", "machinePool"} {
		for i, workers := range class.Maps("spec", "workers", role+"s") {
			add(role+"Class", workers.String("class"), workers, "spec", "workers", role+"s", strconv.Itoa(i))
		}
	}
	return slots
}

// selectedBy reports whether a patch's selector matches the slot. As in Cluster API, the apiVersion must be equal.
func (s slot) selectedBy(selector object.Object) bool {
	if selector.APIVersion() != s.ref.APIVersion() || selector.Kind() != s.ref.Kind() {
		return false
	}
	return selector.Get("matchResources", s.role) == true ||
		slices.ContainsFunc(selector.List("matchResources", s.role, "names"), func(name any) bool {
			pattern, _ := name.(string)
			matched, _ := path.Match(pattern, s.class)
			return matched
		})
}

// migrateClass moves a class's references to kubeadm templates, and the selectors, paths and values of their patches, together.
func migrateClass(n *yamledit.Node, find lookup, m *masks) []finding.Finding {
	old, e := objectOf(n), &editor{}
	slots := slices.DeleteFunc(slotsOf(old), func(s slot) bool { return !capi.Old(s.ref) })
	if len(slots) == 0 {
		return nil
	}
	if slices.ContainsFunc(old.Maps("spec", "patches"), func(p object.Object) bool { return p.Map("external") != nil }) {
		return []finding.Finding{finding.Warn(capi.RuleDeprecated,
			"the class still refers to its kubeadm templates at v1beta1, which is the version that its external patches are sent").
			At("", n.Line(slots[0].path...)).
			WithHint("once the extension takes v1beta2, change those references and the selectors of any inline patches")}
	}
	c := &classEditor{editor: e, masks: m, lists: map[string][]argument{}}
	for _, p := range n.At("spec", "patches").Entries() {
		for _, d := range p.Value.At("definitions").Entries() {
			selector := objectOf(d.Value.At("selector"))
			if !capi.Old(selector) {
				continue
			}
			selected := slices.DeleteFunc(slices.Clone(slots), func(s slot) bool { return !s.selectedBy(selector) })
			c.definition(d.Value.At("jsonPatches"), selector.Kind().Name, p.Value.At("enabledIf").Text(), selected, find)
			migrateSelector(d.Value.At("selector"))
		}
	}
	for _, s := range slots {
		migrateSelector(n.At(s.path...))
	}
	if strings.Contains(string(old.YAML()), "builtin.cluster.network.ipFamily") {
		e.manual(n.Line("spec", "patches"), "work it out from builtin.cluster.network.pods",
			"the variable builtin.cluster.network.ipFamily no longer exists")
	}
	c.reportEmpty(old, n, find)
	if why := verifyClass(old, objectOf(n), find, m); why != "" && !finding.HasError(e.findings) {
		e.manual(n.Line("spec", "patches"), "migrate the class's patches by hand: selector, path and value together", "%s", why)
	}
	return e.findings
}
