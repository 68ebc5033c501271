package admission

import (
	"slices"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/hive/field"
)

// SyncSet checks a SyncSet or a SelectorSyncSet.
func SyncSet(o *field.Field) {
	own := o.At("metadata.namespace").Text()
	inOwn := field.Is("the SyncSet's own namespace, "+own, func(namespace string) bool { return namespace == own })
	field.Fields(field.Table{
		"resources":         field.Each(resource),
		"patches":           field.Each(field.Fields(field.Table{"patchType": field.OneOf("json", "merge", "strategic")})),
		"resourceApplyMode": field.OneOf("Upsert", "Sync"),
		"secretMappings": field.Each(field.All(field.Has("sourceRef.name", "targetRef.name"),
			field.If(o.At("kind").Text() == "SyncSet" && own != "", field.Fields(field.Table{"sourceRef.namespace": inOwn})))),
	})(o.At("spec"))
}

func resource(f *field.Field) {
	kind, version := f.At("kind"), f.At("apiVersion")
	field.Required(kind)
	if object.GroupOf(version.Text()) == "authorization.openshift.io" &&
		slices.Contains([]string{"Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding", "SubjectAccessReview"}, kind.Text()) {
		version.Fail("must have the Kubernetes group for a %s, and not OpenShift's", kind.Text())
	}
}
