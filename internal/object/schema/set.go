// Package schema validates objects as the API server would, with its own libraries.
package schema

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// CRD is the kind of a CustomResourceDefinition.
func CRD() object.Kind {
	return object.Kind{Group: "apiextensions.k8s.io", Name: "CustomResourceDefinition"}
}

// Set is a repo's schemas. A file is parsed, and a schema compiled, once and only when an object needs it.
// It is safe for concurrent use.
type Set struct {
	files func() ([]*file, error)
	hub   map[string]hubCRD
	types func() *goTypes
	// rendered holds the CRDs that folders render, by their text: many folders may render the same one.
	rendered sync.Map
}

type file struct {
	// kinds are the words after "kind:", among which are those that the file defines.
	kinds map[string]bool
	crds  func() (map[object.Kind]*definition, []finding.Finding)
}

// NewSet makes a set from files that may hold CRDs. Of two for one kind, the earlier wins. hub may be nil.
func NewSet(repo *source.Repo, names []string, hub Hub) *Set {
	return &Set{hub: hub.crds(), types: sync.OnceValue(newGoTypes), files: sync.OnceValues(func() ([]*file, error) {
		var files []*file
		for _, name := range names {
			data, err := repo.ReadFile(name)
			if source.IsContentError(err) {
				continue // its kinds are reported as not checked
			} else if err != nil {
				return nil, err
			}
			files = append(files, newFile(name, yamltext.Normalize(data)))
		}
		return files, nil
	})}
}

func newFile(name string, data []byte) *file {
	f := &file{kinds: map[string]bool{}}
	for part := range bytes.SplitSeq(data, []byte("kind")) {
		word := bytes.TrimLeft(part[:min(len(part), 100)], "\"': \t")
		if end := bytes.IndexAny(word, "\"', \t\n}"); end >= 0 {
			word = word[:end]
		}
		f.kinds[string(word)] = true
	}
	f.crds = sync.OnceValues(func() (map[object.Kind]*definition, []finding.Finding) {
		found, fault := parseCRDs(data)
		if fault != nil {
			return nil, []finding.Finding{finding.FromYAML(finding.ConfigInvalid, name, fault)}
		}
		crds := map[object.Kind]*definition{}
		for _, crd := range found {
			crds[definedKind(crd)] = newDefinition(crd, name)
		}
		return crds, nil
	})
	return f
}

// parseCRDs returns the CRDs among a file's objects.
func parseCRDs(data []byte) (crds object.Set, _ *yamltext.Error) {
	text, fault := yamltext.Parse(data, limit.OtherOutput)
	if fault != nil {
		return nil, fault
	}
	for _, doc := range yamltext.Objects(text.Docs) {
		value, fault := yamltext.Value(doc)
		if fault != nil {
			return nil, fault
		}
		if o, _ := value.(map[string]any); object.Object(o).Kind() == CRD() {
			crds = append(crds, o)
		}
	}
	return crds, nil
}

func definedKind(crd object.Object) object.Kind {
	return object.Kind{Group: crd.String("spec", "group"), Name: crd.String("spec", "names", "kind")}
}

// Validator validates the objects of one kind and version.
type Validator interface {
	// Create returns the schema-invalid findings of an object.
	Create(o object.Object) []finding.Finding
	// Update returns the immutable-field findings of a change to one.
	Update(old, o object.Object) []finding.Finding
}

// For returns the validator for an object, or nil if it cannot be checked. The folder's own CRDs
// come first, then the files, then the hub's CRDs, then the Go types.
func (s *Set) For(o object.Object, own object.Set) (Validator, error) {
	switch d, faults, err := s.definition(o.Kind(), own); {
	case err != nil:
		return nil, err
	case faults != nil:
		return fixedFindings(faults), nil
	case d != nil:
		return d.validator(o.Version()), nil
	default:
		return s.types().validator(o), nil
	}
}

// Namespaced returns the scope that a CRD gives a kind, and whether there is such a CRD.
func (s *Set) Namespaced(kind object.Kind, own object.Set) (namespaced, defined bool) {
	d, _, _ := s.definition(kind, own) // For reports what cannot be read
	return d != nil && d.namespaced, d != nil
}

// definition returns the CRD of a kind, if there is one, or the faults of a file that may hold it.
func (s *Set) definition(kind object.Kind, own object.Set) (*definition, []finding.Finding, error) {
	for _, crd := range own {
		if definedKind(crd) == kind {
			d, _ := s.rendered.LoadOrStore(string(yamltext.ToJSON(crd["spec"])), newDefinition(crd, ""))
			return d.(*definition), nil, nil
		}
	}
	if !strings.Contains(kind.Group, ".") { // no such group can have a CRD
		return nil, nil, nil
	}
	d, faults, err := s.inFiles(kind)
	if crd, onHub := s.hub[kind.String()]; onHub && d == nil {
		d = crd.definition()
	}
	return d, faults, err
}

func (s *Set) inFiles(kind object.Kind) (*definition, []finding.Finding, error) {
	files, err := s.files()
	for _, f := range files {
		if !f.kinds[kind.Name] {
			continue
		}
		if crds, faults := f.crds(); faults != nil || crds[kind] != nil {
			return crds[kind], faults, nil
		}
	}
	return nil, nil, err
}

// fixedFindings is a validator that reports the same findings for every object.
type fixedFindings []finding.Finding

func (v fixedFindings) Create(o object.Object) []finding.Finding {
	findings := slices.Clone(v)
	for i := range findings {
		if findings[i].File == "" {
			findings[i] = findings[i].On(o.ID(), "apiVersion")
		}
	}
	return findings
}

func (fixedFindings) Update(_, _ object.Object) []finding.Finding { return nil }
