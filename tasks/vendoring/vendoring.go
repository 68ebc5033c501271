// Package vendoring downloads the remote inputs of a config repo into vendor/. Nothing else downloads one.
package vendoring

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"slipway.dev/slipway/internal/git/gitstore"
	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/repo/vendored"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/run/finding"
)

// Options are those of `slipway vendor`.
type Options struct {
	// Update resolves branches, tags and version ranges again, and downloads files again.
	Update bool
	// Clusters are globs whose folders count as well as the configured ones.
	Clusters []string
	// Getenv gives the variables that lead to credentials.
	Getenv func(string) string
	// Downloading, if it is set, is called before each download.
	Downloading func(vendored.Input)
}

// Action is what happened to a copy.
type Action string

// The actions.
const (
	Added     Action = "added"
	Updated   Action = "updated"  // its pin moved
	Adjusted  Action = "adjusted" // other files of the same commit are read
	Restored  Action = "restored"
	Removed   Action = "removed"
	Unchanged Action = "unchanged"
)

// Change is a copy, and what happened to it.
type Change struct {
	vendored.Entry
	Path   string `json:"path"`
	Action Action `json:"action"`
	// Was is the pin before an update.
	Was string `json:"was,omitempty"`
	// Kept is the folder to which the earlier copy was moved, if it may have been edited.
	Kept string `json:"kept,omitempty"`
}

// Result is what a run did.
type Result struct {
	Inputs   []Change          `json:"inputs"`
	Findings []finding.Finding `json:"findings"`
	// Unreachable is set if the network or a credential caused one of the findings.
	Unreachable bool `json:"-"`
}

// Run brings vendor/ in a folder into line with what its selected folders reach. An input that cannot be had is a
// finding: the others are still added, but an update then changes nothing. While there is any error, nothing is removed.
func Run(ctx context.Context, dir string, opts Options) (Result, error) {
	d := &downloader{getenv: opts.Getenv, credentials: gitstore.CredentialsFromEnv(opts.Getenv), catalogs: map[string]*catalog{}}
	defer d.close()
	var files tree.Tree = tree.Folder(dir)
	if own, err := gitstore.Open(dir, gitstore.Credentials{}); err == nil { // else its files need no Git
		d.own, d.opened = own, append(d.opened, own)
		if files, err = own.WorkTree(); err != nil {
			return Result{}, err
		}
	}
	folders, findings, err := selected(source.New(files), opts.Clusters)
	if err != nil || finding.HasError(findings) {
		return Result{Inputs: []Change{}, Findings: findings}, err
	}
	old, err := vendored.ReadIndex(files)
	if errors.Is(err, vendored.ErrIndex) {
		return Result{}, exit.Inputf("%w\nRestore it from Git, or delete it to resolve every input again.", err)
	} else if err != nil {
		return Result{}, err
	}
	g := newGatherer(d, files, old, opts)
	if err := g.gather(ctx, folders); err != nil {
		return Result{}, err
	}
	changes, e, err := g.plan()
	if err == nil {
		err = ctx.Err()
	}
	if err == nil {
		err = write(dir, files, e)
	}
	if err != nil {
		return Result{}, err
	}
	findings = append(g.findings(), ignored(files, changes)...)
	return Result{Inputs: changes, Findings: finding.Sorted(findings), Unreachable: g.unreachable}, nil
}

// selected returns the folders that the configuration and the further globs select, or the errors that prevent it.
func selected(repo *source.Repo, more []string) ([]string, []finding.Finding, error) {
	cfg, findings, err := config.Load(repo)
	if err != nil || finding.HasError(findings) {
		return nil, findings, err
	}
	all := map[string]bool{}
	for _, globs := range [][]string{nil, more} {
		folders, findings, err := cfg.Select(repo, globs)
		if err != nil || len(folders) == 0 && finding.HasError(findings) {
			return nil, findings, err
		}
		for _, folder := range folders {
			all[folder] = true
		}
	}
	if len(all) == 0 {
		none, err := cfg.NoFolders(repo, cfg.Clusters)
		return nil, []finding.Finding{none}, err
	}
	return slices.Sorted(maps.Keys(all)), nil, nil
}

func write(dir string, files tree.Tree, e edits) error {
	kind, err := files.Kind(vendored.Dir)
	if err != nil {
		return err
	}
	if kind != tree.Dir && len(e.copies) == 0 {
		return nil
	}
	if kind != tree.Dir && kind != tree.Missing {
		return exit.Inputf("%s must be a plain folder, since the copies go there: move it", vendored.Dir)
	}
	if err := e.apply(dir); err != nil {
		return fmt.Errorf("writing %s: %w", vendored.Dir, err)
	}
	return nil
}
