package vendoring

import (
	"context"
	"errors"
	"slices"

	"slipway.dev/slipway/internal/repo/kustomization"
	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/repo/vendored"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/run/finding"
)

// A gatherer finds the inputs that folders reach, and gets each from its old copy or from its server.
type gatherer struct {
	*downloader
	Options
	view  *view
	old   vendored.Index
	store *vendored.Store
	// tried has the references that have been looked for.
	tried map[vendored.Reference]bool
	// failed has the downloads that failed, by the folder of their copy.
	failed map[string]error
	// namedBy has a use of each input, by the folder of its copy.
	namedBy map[string]kustomization.Remote
	// faults are about inputs that cannot be had, and obstacles are what the last walk found.
	faults, obstacles []finding.Finding
	unreachable       bool
}

func newGatherer(d *downloader, files tree.Tree, old vendored.Index, opts Options) *gatherer {
	return &gatherer{
		downloader: d, Options: opts, old: old, store: vendored.NewStore(files),
		view:  &view{repo: files, inputs: map[string]*content{}, read: map[string]map[string]bool{}},
		tried: map[vendored.Reference]bool{}, failed: map[string]error{}, namedBy: map[string]kustomization.Remote{},
	}
}

// gather walks until it finds no new reference, since a base may name further inputs.
func (g *gatherer) gather(ctx context.Context, folders []string) error {
	for range limit.OverlayDepth + 2 {
		remotes, obstacles, err := kustomization.NewWalker(g.view.source()).Remotes(folders)
		if err != nil {
			return err
		}
		g.obstacles = obstacles
		known := len(g.tried)
		for _, r := range remotes {
			if g.tried[r.Reference] {
				continue
			}
			g.tried[r.Reference] = true
			if err := g.get(ctx, r); ctx.Err() != nil {
				return context.Cause(ctx)
			} else if err != nil {
				g.fail(r, err)
			}
		}
		if len(g.tried) == known {
			break
		}
	}
	return g.readBases()
}

func (g *gatherer) fail(r kustomization.Remote, err error) {
	rule := finding.RemoteInput
	if errors.Is(err, errTooLarge) {
		rule = finding.LimitExceeded
	}
	g.unreachable = g.unreachable || exit.Code(err) == exit.Environment
	g.faults = append(g.faults, finding.New(rule, "cannot vendor %s: %v", r.Reference, err).At(r.File, r.Line))
}

// findings returns the errors. The walk's own for an input that could not be had would say to run this command.
func (g *gatherer) findings() []finding.Finding {
	findings := append([]finding.Finding{}, g.faults...)
	for _, f := range g.obstacles {
		if len(g.faults) == 0 || f.Hint != vendored.HintMissing {
			findings = append(findings, f)
		}
	}
	return findings
}

// get puts what a reference means into the view.
func (g *gatherer) get(ctx context.Context, r kustomization.Remote) error {
	targets, err := r.Targets()
	if err != nil { // the walk reports it
		return nil
	}
	if known, ok := g.old.Lookup(targets); ok {
		targets = []vendored.Target{known}
	}
	target := targets[0]
	if isLocal(target.URL) && vendored.Owns(r.File) {
		return errLocal
	}
	c, err := g.content(ctx, target)
	if len(targets) > 1 && !isResource(c, target) {
		// Like kustomize, try it as a base. If that fails too, the URL's form says which was meant.
		baseErr := g.add(ctx, r, targets[1])
		if baseErr == nil || !source.IsManifest(target.Path) {
			return baseErr
		}
	}
	if err != nil {
		return err
	}
	return g.mount(r, target, c)
}

// isResource reports whether a file was found that kustomize would take for objects.
func isResource(c *content, file vendored.Target) bool {
	if c == nil {
		return false
	}
	data, err := c.files.Read(file.Path, limit.Vendored)
	return err == nil && (source.IsManifest(file.Path) || hasObjects(data))
}

func (g *gatherer) add(ctx context.Context, r kustomization.Remote, target vendored.Target) error {
	c, err := g.content(ctx, target)
	if err != nil {
		return err
	}
	return g.mount(r, target, c)
}

// content returns an input's files. It downloads them unless the old copy will do.
func (g *gatherer) content(ctx context.Context, target vendored.Target) (*content, error) {
	root := target.Root()
	_, listed := g.old.Lookup([]vendored.Target{target})
	mounted := g.view.inputs[root]
	if mounted != nil && (mounted.downloaded || listed) {
		return mounted, nil
	}
	pin := g.old[root]
	if g.Update {
		pin = vendored.Entry{}
	} else if listed {
		if intact, err := g.store.Intact(pin); err != nil {
			return nil, err
		} else if intact {
			pin.Bases = nil
			return &content{entry: pin, files: tree.Sub(g.view.repo, root)}, nil
		}
	}
	if err := g.failed[root]; err != nil {
		return nil, err
	}
	if g.Downloading != nil {
		g.Downloading(target.Input)
	}
	c, err := g.download(ctx, target, pin)
	if err != nil {
		g.failed[root] = err
		return nil, err
	}
	if mounted != nil {
		c.entry.Bases = mounted.entry.Bases
	}
	return c, nil
}

func (g *gatherer) mount(r kustomization.Remote, target vendored.Target, c *content) error {
	root := target.Root()
	if target.Kind == vendored.Git && !slices.Contains(c.entry.Bases, target.Path) {
		if err := g.checkBase(target, c); err != nil {
			return err
		}
		if err := g.fetchSubmodules(target, c); err != nil {
			return err
		}
		c.entry.Bases = slices.Sorted(slices.Values(append(c.entry.Bases, target.Path)))
	}
	g.view.inputs[root], g.namedBy[root] = c, r
	return nil
}

// fetchSubmodules reads a base before it is mounted, so that a submodule that cannot be had fails that base alone.
func (g *gatherer) fetchSubmodules(target vendored.Target, c *content) error {
	if !c.downloaded {
		return nil
	}
	alone := &view{repo: g.view.repo, inputs: map[string]*content{target.Root(): c}, read: map[string]map[string]bool{}}
	return alone.readBases(target.Root(), target.Path)
}

func (g *gatherer) checkBase(target vendored.Target, c *content) error {
	_, kind, err := source.New(c.files).Resolve(target.Path)
	switch _, pinned := g.old[target.Root()]; {
	case err != nil && !source.IsContentError(err), kind == tree.Dir:
		return err
	case kind == tree.Missing && !tree.IsContentError(err) && pinned && !g.Update:
		return exit.Inputf("the pinned commit %.7s has no folder %s: if it is newer, run `slipway vendor --update`",
			c.entry.Commit, target.Path)
	case err == nil || kind == tree.Missing && !tree.IsContentError(err):
		return exit.Inputf("commit %.7s has no folder %s", c.entry.Commit, target.Path)
	default:
		return exit.Inputf("cannot read %s: %w", target.Path, err)
	}
}

// readBases has the view note the files of each base. An input whose submodule cannot be had keeps its old copy.
func (g *gatherer) readBases() error {
	for root, c := range g.view.inputs {
		if err := g.view.readBases(root, c.entry.Bases...); errors.Is(err, errSubmodule) {
			g.fail(g.namedBy[root], err)
			delete(g.view.inputs, root)
		} else if err != nil {
			return err
		}
	}
	return nil
}
