// Package kustomize is the step that builds a folder with kustomize, in process and confined to the repo.
package kustomize

import (
	"fmt"
	"slices"
	"sync"

	"go.yaml.in/yaml/v3"
	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/openapi"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/repo/kustomization"
	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/yaml/yamltext"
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
	*kustomization.Walker
	repo *source.Repo
	// settings is mixed into every fingerprint.
	settings string
}

// NewBuilder returns a Builder for repo.
func NewBuilder(repo *source.Repo, settings string) *Builder {
	return &Builder{Walker: kustomization.NewWalker(repo), repo: repo, settings: settings}
}

// Build sets the folder's objects, or fails the folder with findings. It returns an error only if the repo cannot be read.
func (b *Builder) Build(f *fleet.Folder) error {
	built := b.newBuild(f)
	if len(built.Findings) == 0 && built.Err == nil {
		f.Objects = built.run()
	}
	if built.Err != nil {
		return fmt.Errorf("reading the source of %s: %w", f.Path, built.Err)
	}
	if len(built.Findings) > 0 {
		f.Fail(built.Findings...)
		return nil
	}
	built.lint(f)
	var err error
	f.After.Inputs = built.Inputs()
	f.After.Fingerprint, err = b.repo.Fingerprint(b.settings, f.After.Inputs)
	return err
}

// folderBuild is the build of one folder.
type folderBuild struct {
	*kustomization.Walk
	repo *source.Repo
}

// newBuild walks a folder, and checks its size.
func (b *Builder) newBuild(f *fleet.Folder) *folderBuild {
	built := &folderBuild{Walk: b.Walk(f.Path), repo: b.repo}
	if size := limit.Output(f.Hub || built.hasCluster()); built.ExpandsBeyond(size) {
		built.Findings = append(built.Findings, finding.New(finding.LimitExceeded,
			"with aliases and repeated bases expanded, the folder is over the limit of %d MB", size/1e6).At(built.RootFile, 0))
	}
	return built
}

// run returns the objects, or adds a finding that explains why there are none.
func (b *folderBuild) run() object.Set {
	if b.Directory {
		return b.directory()
	}
	objects, err := b.kustomize()
	if err != nil {
		b.Findings = append(b.Findings, b.explain(err))
	} else if len(objects) == 0 {
		b.Findings = append(b.Findings, finding.New(finding.BuildFailed, "kustomize gives no object").At(b.RootFile, 0).
			WithHint("a patch with an empty target matches everything; to drop the folder, remove it"))
	} else if unstable := b.unstable(objects); unstable != nil {
		b.Findings = append(b.Findings, unstable...)
		return nil
	}
	return objects
}

func (b *folderBuild) kustomize() (object.Set, error) {
	inlined := b.Inlined()
	objects, err := b.kustomizeWith(newChartBases(b.Releases, 0), inlined)
	if err != nil && len(inlined) > 0 { // an error is to name the bases and paths as they are written
		return b.kustomizeWith(newChartBases(b.Releases, 0), nil)
	}
	return objects, err
}

func (b *folderBuild) kustomizeWith(charts chartBases, inlined map[string][]byte) (objects object.Set, err error) {
	defer lockSchema(b.CustomSchema)()
	defer func() {
		if cause := recover(); cause != nil {
			objects, err = nil, fmt.Errorf("kustomize panicked: %v", cause)
		}
	}()
	options := krusty.MakeDefaultOptions() // builtin plugins only, and no Helm
	options.LoadRestrictions = types.LoadRestrictionsNone
	resources, err := krusty.MakeKustomizer(options).Run(fileSystem{b.Walk, charts, inlined}, mount+"/"+b.Root)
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

// Preload starts to load kustomize's OpenAPI schema, which every build would otherwise wait for.
func Preload() { go func() { lockSchema(false)() }() }

// lockSchema takes schemaLock, and returns a function that releases it.
func lockSchema(custom bool) func() {
	if custom {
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

// hasCluster reports whether a resource file holds a cluster object.
func (b *folderBuild) hasCluster() bool {
	isCluster := func(doc *yaml.Node) bool { return providers.IsCluster(object.KindOf(doc)) }
	return slices.ContainsFunc(b.Sources, func(p kustomization.Source) bool {
		return p.Role == kustomization.Resource && slices.ContainsFunc(yamltext.Objects(p.Docs), isCluster)
	})
}
