package kustomize

import (
	"reflect"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// directory returns the objects of a folder that has no kustomization, as they are written. kustomize is not used: it
// would drop some, and Argo CD does not.
func (b *folderBuild) directory() object.Set {
	var objects object.Set
	seen := map[object.ID]object.Object{}
	for _, p := range b.Sources {
		for _, doc := range yamltext.Objects(p.Docs) {
			if doc.Tag == "!!null" {
				continue
			}
			o := object.AsApplied(doc)
			switch first := seen[o.ID()]; {
			case o.APIVersion() == "" || o.Kind().Name == "" || o.Name() == "":
				b.Findings = append(b.Findings, finding.New(finding.BuildFailed,
					"a document has no apiVersion, kind or name").At(p.File, doc.Line))
			case first == nil:
				objects, seen[o.ID()] = append(objects, o), o
			case !reflect.DeepEqual(first, o):
				b.Findings = append(b.Findings, finding.New(finding.BuildFailed,
					"%s is in the folder twice, with different content", o.ID()).
					At(p.File, doc.Line).WithHint("remove one: Argo CD would apply only the last"))
			}
		}
	}
	objects.Sort()
	return objects
}
