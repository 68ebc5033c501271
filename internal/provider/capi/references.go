package capi

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/text/english"
)

func isTemplate(kind object.Kind) bool {
	return strings.HasSuffix(kind.Name, "Template") &&
		slices.Contains([]string{GroupBootstrap, GroupControlPlane, GroupInfrastructure}, kind.Group)
}

// templatesOf returns the references of a class, a pool or a control plane to templates, at either API version.
func templatesOf(o object.Object) []object.Reference {
	var refs []object.Reference
	var walk func(value any, path []string)
	walk = func(value any, path []string) {
		switch v := value.(type) {
		case []any:
			for i, item := range v {
				walk(item, append(slices.Clip(path), strconv.Itoa(i)))
			}
		case map[string]any:
			if id := referent(v, o.Namespace()); id.Name != "" && strings.HasSuffix(id.Kind.Name, "Template") {
				refs = append(refs, object.Reference{To: id, Path: append(slices.Clip(path), "name")})
			}
			for _, key := range object.KeysOf(v, nil) {
				walk(v[key], append(slices.Clip(path), key))
			}
		}
	}
	for _, part := range []string{"template", "machineTemplate", "infrastructure", "controlPlane", "workers"} {
		walk(o.Get("spec", part), []string{"spec", part})
	}
	return refs
}

// templateRefs returns the references to templates in Cluster API's own groups.
func templateRefs(o object.Object) []object.Reference {
	return slices.DeleteFunc(templatesOf(o), func(ref object.Reference) bool { return !isTemplate(ref.To.Kind) })
}

const factUsed = "used"

// uses returns a fact for the class and for each template that an object refers to.
func uses(_ *provider.Folder, o object.Object) []object.ID {
	if id := classID(o); o.Kind() == Cluster && id.Name != "" {
		return []object.ID{id.Fact(factUsed)}
	}
	var facts []object.ID
	for _, ref := range templateRefs(o) {
		facts = append(facts, ref.To.Fact(factUsed))
	}
	return facts
}

// removedInUse checks the removal of a class or a template.
func removedInUse(id object.ID, fleet provider.Fleet) []finding.Finding {
	users := fleet.FoldersWith(id.Fact(factUsed))
	if len(users) == 0 {
		return nil
	}
	f := finding.New(finding.ReferenceMissing, "%s is removed, but is still in use in %s", id, english.List(users)).
		On(id).WithHint("keep it until nothing refers to it: without it, Cluster API can neither add nor replace a machine")
	if fleet.Partial() { // it may have moved to a folder whose content is unknown
		f = f.AsWarning()
	}
	return []finding.Finding{f}
}

// maxMinorsBehind is how far Kubernetes lets a kubelet lag behind the API server.
const maxMinorsBehind = 3

// versionSkew compares the minor version of a pool with that of its control plane.
func versionSkew(f *provider.Folder, o object.Object) []finding.Finding {
	path := []string{"spec", "template", "spec", "version"}
	own := o.String(path...)
	if own == "" || o.Kind().Group != Group {
		return nil
	}
	cluster := f.Find(clusterRef(o).To)
	theirs := cmp.Or(cluster.String("spec", "topology", "version"),
		f.Find(Referent(cluster, "spec", "controlPlaneRef")).String("spec", "version"))
	workers, errWorkers := version.ParseGeneric(own)
	plane, errPlane := version.ParseGeneric(theirs)
	if errWorkers != nil || errPlane != nil || workers.Major() != plane.Major() { // some control planes give OpenShift's version
		return nil
	}
	var problem string
	switch {
	case workers.Minor() > plane.Minor():
		problem = "newer than"
	case workers.Minor()+maxMinorsBehind < plane.Minor():
		problem = "more than three minor versions behind"
	default:
		return nil
	}
	found := finding.New(finding.VersionSkew, "%s at %s is %s its control plane at %s", english.A(o.Kind().Name), own, problem, theirs)
	return []finding.Finding{found.On(o.ID(), path...).WithHint("Cluster API creates no machine for it until the two are within range")}
}
