// Package kustomize is the step that builds a folder with kustomize, in process and confined to the repo.
package kustomize

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/openapi"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
)

// schemaLock guards kustomize's OpenAPI schema, which is one per process: ordinary builds share it,
// and a build that brings its own has it alone and then puts the built-in one back.
var schemaLock sync.RWMutex

func init() { //nolint:gochecknoinits // it has to be set before any build reads it
	// kustomize offers no other way to bound the copy operations of its JSON patches.
	jsonpatch.AccumulatedCopySizeLimit = limit.HubOutput
}

// Builder builds the folders of one repo. It is safe for concurrent use.
type Builder struct {
	repo *source.Repo
	// settings is mixed into every fingerprint.
	settings string
	shared   sync.Map // path to *parsedFile, for the files that many folders read
}

// NewBuilder makes a Builder.
func NewBuilder(repo *source.Repo, settings string) *Builder {
	return &Builder{repo: repo, settings: settings}
}

// Build returns the folder its objects, or the findings that say why not. The error is for the environment.
func (b *Builder) Build(f *fleet.Folder) error {
	s := b.survey(f.Path, f.Hub)
	if len(s.findings) == 0 && s.err == nil {
		objects, err := run(s)
		switch f.Objects = objects; {
		case err != nil:
			s.findings = append(s.findings, s.explain(err))
		case len(objects) == 0:
			s.findings = append(s.findings, finding.New(finding.BuildFailed, "kustomize gives no object").At(s.rootFile, 0).
				WithHint("a patch with an empty target matches everything; to drop the folder, remove it"))
		}
	}
	if s.err != nil {
		return fmt.Errorf("reading the source of %s: %w", f.Path, s.err)
	}
	if len(s.findings) > 0 {
		f.Fail(s.findings...)
		return nil
	}
	s.lint(f)
	var err error
	f.After.Inputs = slices.Sorted(maps.Keys(s.inputs))
	f.After.Fingerprint, err = b.repo.Fingerprint(b.settings, f.After.Inputs)
	return err
}

func run(s *survey) (objects object.Set, err error) {
	defer holdSchema(s.ownSchema)()
	defer func() {
		if cause := recover(); cause != nil {
			objects, err = nil, fmt.Errorf("kustomize panicked: %v", cause)
		}
	}()
	options := krusty.MakeDefaultOptions() // builtin plugins only, and no Helm
	options.LoadRestrictions = types.LoadRestrictionsNone
	resources, err := krusty.MakeKustomizer(options).Run(fileSystem{s}, mount+"/"+s.root)
	if err != nil {
		return nil, err
	}
	for _, resource := range resources.Resources() {
		o, err := objectOf(&resource.RNode)
		if err != nil {
			return nil, fmt.Errorf("%s/%s: %w", resource.GetKind(), resource.GetName(), err)
		}
		objects = append(objects, o)
	}
	objects.Sort()
	return objects, nil
}

// holdSchema takes the lock, and returns the function that lets it go.
func holdSchema(own bool) func() {
	if own {
		schemaLock.Lock()
		openapi.ResetOpenAPI()
		return func() {
			openapi.ResetOpenAPI()
			schemaLock.Unlock()
		}
	}
	schemaLock.RLock()
	// kustomize loads the schema at first use, while other builds read it with no lock. Load it before they can.
	openapi.SchemaForResourceType(kyaml.TypeMeta{})
	return schemaLock.RUnlock
}
