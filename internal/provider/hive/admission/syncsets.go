package admission

import (
	"slices"

	"slipway.dev/slipway/internal/object"
	. "slipway.dev/slipway/internal/provider/hive/field" //nolint:revive,staticcheck // the tables read as a language
)

// SyncSet checks a SyncSet or a SelectorSyncSet.
func SyncSet(o *Field) {
	own := o.At("metadata.namespace").Text()
	inOwn := Is("the SyncSet's own namespace, "+own, func(namespace string) bool { return namespace == own })
	Fields(Table{
		"resources":         Each(resource),
		"patches":           Each(Fields(Table{"patchType": OneOf("json", "merge", "strategic")})),
		"resourceApplyMode": OneOf("Upsert", "Sync"),
		"secretMappings": Each(All(Has("sourceRef.name", "targetRef.name"),
			If(o.At("kind").Text() == "SyncSet" && own != "", Fields(Table{"sourceRef.namespace": inOwn})))),
	})(o.At("spec"))
}

func resource(f *Field) {
	kind, version := f.At("kind"), f.At("apiVersion")
	Required(kind)
	if object.GroupOf(version.Text()) == "authorization.openshift.io" &&
		slices.Contains([]string{"Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding", "SubjectAccessReview"}, kind.Text()) {
		version.Fail("must have the Kubernetes group for a %s, and not OpenShift's", kind.Text())
	}
}
