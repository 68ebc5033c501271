package provider

import (
	"reflect"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/hive/workdir"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/text/suggest"
)

// Folder is what a rule can see of one rendered folder. It is not safe for concurrent use.
type Folder struct {
	Objects *object.Index
	// Clusters are the cluster objects among Objects.
	Clusters object.Set
	// Files are the objects' YAML, in the same order.
	Files [][]byte
	// Schemas has a validator for each object whose kind has a schema.
	Schemas map[object.ID]Validator
	// Namespaced returns the scope that a CRD of the repo gives a kind, and whether there is such a CRD.
	Namespaced func(object.Kind) (namespaced, defined bool)
	// Sample is the repo's sample of the installer's working directory, or nil.
	Sample workdir.Dir
	// OwnWaves is set if the user has set a sync wave.
	OwnWaves bool
	// Shared returns an object of a hub folder, or nil. It may itself be nil.
	Shared func(object.ID) object.Object
	// Unchecked is where a rule notes what it could not check.
	Unchecked []string

	cache map[reflect.Type]any
}

// Find returns an object of the folder, or else of a hub folder, or nil. The caller must not change it.
func (f *Folder) Find(id object.ID) object.Object {
	if o := f.Objects.Find(id); o != nil || f.Shared == nil || id.Name == "" {
		return o
	}
	return f.Shared(id)
}

// Validator checks objects against the schema of their kind.
type Validator interface {
	Create(o object.Object) []finding.Finding
	Update(old, o object.Object) []finding.Finding
}

// Cached returns compute(f), which it calls once for each folder and type of result.
// It lets the rules of a provider share what they parse.
func Cached[T any](f *Folder, compute func(*Folder) T) T {
	key := reflect.TypeFor[T]()
	if f.cache == nil {
		f.cache = map[reflect.Type]any{}
	}
	if _, done := f.cache[key]; !done {
		f.cache[key] = compute(f)
	}
	return f.cache[key].(T)
}

// Fleet is what a provider can ask about the other folders.
type Fleet interface {
	// FoldersWith returns the paths of the folders that provide any of the facts.
	FoldersWith(facts ...object.ID) []string
	// Partial reports whether the content of some folders is unknown.
	Partial() bool
}

// Dangling returns the finding for a reference that resolves to nothing, with a hint if the folder has a near match.
func (f *Folder) Dangling(rule finding.RuleID, from object.Object, ref object.Reference) finding.Finding {
	found := finding.New(rule, "a %s refers to the %s %s, which no folder has in its namespace",
		from.Kind().Name, ref.To.Kind.Name, ref.To.Name).
		On(from.ID(), ref.Path...)
	var names []string
	prefix, suffix := ref.To.Name+"-", "-"+ref.To.Name
	for _, id := range f.Objects.Provided(ref.To.Kind) {
		names = append(names, id.Name)
		if id.Name == ref.To.Name {
			return found.WithHint("the one of that name is in the namespace %q", id.Namespace)
		}
		if strings.HasPrefix(id.Name, prefix) || strings.HasSuffix(id.Name, suffix) {
			return found.WithHint("there is a %s: kustomize does not update this reference when it adds a prefix, suffix or hash", id.Name)
		}
	}
	return found.WithHint("%s", suggest.DidYouMean(ref.To.Name, slices.Values(names)))
}
