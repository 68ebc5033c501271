package kustomize

import (
	"reflect"
	"slices"

	"go.yaml.in/yaml/v3"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// Blame says what last set each value of a folder. It is not safe for concurrent use.
type Blame struct {
	build  *locator
	folder *fleet.Folder
	// built are the objects as kustomize gave them.
	built   object.Set
	tracers map[object.ID]*builtObject
}

// builtObject is an object before the Customizations.
type builtObject struct {
	*tracer
	node *yaml.Node
}

// Blame returns the Blame of a folder that has its final objects.
func (b *Builder) Blame(f *fleet.Folder) (*Blame, error) {
	build := newLocator(b.newBuild(f))
	return &Blame{build: build, folder: f, built: build.run(), tracers: map[object.ID]*builtObject{}}, build.Err
}

// Of returns the file and line that last set a field of a final object. The file is "" if slipway did.
func (b *Blame) Of(o object.Object, field []string) (file string, line int) {
	if edit, edited := lastEdit(b.folder, o.ID(), object.Pointer(field...)); edited {
		return edit.File, edit.Line
	}
	before := b.before(o)
	if before == nil {
		return "", 0
	}
	before.field = align(before.node, map[string]any(o), field)
	// The field may go on into the YAML that a value holds, whose other fields a Customization may have set.
	for n := len(field); n > 0; n-- {
		value := object.At(map[string]any(o), field[:n]...)
		if _, isText := value.(string); value == nil || n < len(field) && !isText {
			continue
		}
		if was := before.valueAt(n); was == nil || n == len(field) && !reflect.DeepEqual(was, value) {
			return "", 0
		}
		break
	}
	return before.trace()
}

// before returns nil for an object that slipway has made.
func (b *Blame) before(o object.Object) *builtObject {
	if known, seen := b.tracers[o.ID()]; seen {
		return known
	}
	was := b.built.Find(o.ID())
	if was == nil && b.renamed(o) {
		for _, other := range b.built.OfKind(o.Kind()) {
			if b.folder.Objects.Find(other.ID()) == nil {
				was = other
			}
		}
	}
	b.tracers[o.ID()] = nil
	if was != nil {
		b.tracers[o.ID()] = &builtObject{b.build.newTracer(was), yamltext.NodeOf(map[string]any(was))}
	}
	return b.tracers[o.ID()]
}

func (b *Blame) renamed(o object.Object) bool {
	return slices.ContainsFunc(b.folder.Edits, func(edit finding.Edit) bool {
		return edit.Object == o.ID() && (edit.Field == "/metadata/name" || edit.Field == "/metadata/namespace")
	})
}
