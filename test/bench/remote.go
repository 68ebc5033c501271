package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"slipway.dev/slipway/test/gitserver"
)

// The transports.
const (
	local    = "local"
	overHTTP = "http"
)

// remote is a bare repo that slipway reads the source from and publishes to.
type remote struct {
	slipway  string
	url, dir string
	// clone is a working tree, which the first edit makes.
	clone                       string
	folders                     int
	edits, destroyed, published int
}

func (b *bench) newRemote(ctx context.Context, transport string, f fleet) (*remote, error) {
	source, err := b.generate(ctx, f)
	if err != nil {
		return nil, err
	}
	b.remotes++
	name := fmt.Sprintf("%d-%s-%s-%d.git", b.remotes, transport, f.shape, f.clusters)
	r := &remote{slipway: b.slipway, dir: filepath.Join(b.dir, "remotes", name), folders: f.folders}
	// The server must not collect garbage in the background of a measurement.
	if _, err := git(ctx, source, "clone", "--bare", "--config=receive.autogc=false", ".", r.dir); err != nil {
		return nil, err
	}
	if r.url = r.dir; transport == overHTTP {
		server, err := gitserver.HTTP(r.dir, gitserver.HTTPOptions{})
		if err != nil {
			return nil, err
		}
		r.url, b.servers = server.URL, append(b.servers, server)
	}
	return r, nil
}

// newPublished returns a remote after its first publish, and what that cost.
func (b *bench) newPublished(ctx context.Context, transport string, f fleet) (*remote, sample, error) {
	r, err := b.newRemote(ctx, transport, f)
	if err != nil {
		return nil, sample{}, err
	}
	s, err := r.publishFirst(ctx)
	return r, s, err
}

// onNewRemote measures on a new remote each time, since one that has the objects already would save work.
func (b *bench) onNewRemote(transport string, f fleet, run func(*remote, context.Context) (sample, error)) measurement {
	return func(ctx context.Context) (sample, error) {
		r, err := b.newRemote(ctx, transport, f)
		if err != nil {
			return sample{}, err
		}
		return run(r, ctx)
	}
}

func (r *remote) publishFirst(ctx context.Context) (sample, error) {
	return r.publish(ctx, work{changed: r.folders})
}

// publish runs slipway, and requires that it did this work, no more and no less.
func (r *remote) publish(ctx context.Context, want work) (sample, error) {
	var got outcome
	s, err := measureJSON(ctx, &got, r.slipway, "publish", r.url, "--ref", "main")
	if err != nil {
		return s, err
	}
	tip, err := git(ctx, r.dir, "rev-parse", "rendered")
	if err != nil {
		return s, err
	}
	r.published++
	return s, errors.Join(got.verify(tip, r.folders, want), r.verifyCommit(ctx, want))
}

// verifyCommit asks Git, and not slipway, how many folders the last publish changed.
func (r *remote) verifyCommit(ctx context.Context, want work) error {
	args := []string{"diff-tree", "--name-only", "rendered~:clusters", "rendered:clusters"}
	if r.published == 1 {
		args = []string{"ls-tree", "--name-only", "rendered:clusters"}
	}
	names, err := git(ctx, r.dir, args...)
	if got := len(strings.Fields(names)); err == nil && got != want.changed+want.removed {
		return fmt.Errorf("the commit changes %d folders, want %d", got, want.changed+want.removed)
	}
	return err
}

func (r *remote) verifyClusters(ctx context.Context, want int) error {
	lines, err := git(ctx, r.dir, "grep", "-h", "^kind: ClusterDeployment$", "rendered", "--", "clusters")
	if got := strings.Count(lines, "kind:"); err == nil && got != want {
		return fmt.Errorf("the rendered branch has %d clusters, want %d", got, want)
	}
	return err
}

func (r *remote) verifyHistory(ctx context.Context) error {
	count, err := git(ctx, r.dir, "rev-list", "--count", "rendered")
	if err == nil && count != strconv.Itoa(r.published) {
		return fmt.Errorf("the rendered branch has %s commits after %d publishes", count, r.published)
	}
	return err
}

// outcome is slipway's JSON output, read as a script would and not through slipway's own types.
type outcome struct {
	Published string
	Clusters  []struct {
		State    string
		Rendered bool
	}
	Findings []problem
}

type problem struct{ Rule, Cluster, Message string }

// work counts the folders that a run renders and changes, and those that it removes.
type work struct{ changed, removed int }

// verify takes the number of folders in the source.
func (o outcome) verify(tip string, folders int, want work) error {
	o.Findings = slices.DeleteFunc(o.Findings, func(p problem) bool { return p.Rule == "schema-missing" }) // most scenarios have none
	states, rendered := map[string]int{}, 0
	for _, c := range o.Clusters {
		states[c.State]++
		if c.Rendered {
			rendered++
		}
	}
	switch {
	case o.Published != tip:
		return fmt.Errorf("slipway reports commit %q, but the rendered branch is at %s", o.Published, tip)
	case len(o.Findings) > 0:
		return fmt.Errorf("the fleet should be clean, but has %d findings; the first: %v", len(o.Findings), o.Findings[0])
	case work{states["changed"], states["removed"]} != want || states["unchanged"] != folders-want.changed || rendered != want.changed:
		return fmt.Errorf("slipway rendered %d of %d folders and reports %v, want %+v", rendered, folders, states, want)
	default:
		return nil
	}
}

func gitSteps(ctx context.Context, dir string, steps ...[]string) error {
	for _, args := range steps {
		if _, err := git(ctx, dir, args...); err != nil {
			return err
		}
	}
	return nil
}

func git(ctx context.Context, dir string, args ...string) (string, error) {
	settings := []string{"-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0", "-c", "maintenance.auto=false"}
	var out bytes.Buffer
	cmd := exec.CommandContext(ctx, "git", append(settings, args...)...)
	cmd.Dir, cmd.Stdout = dir, &out
	_, err := measure(cmd)
	return strings.TrimSpace(out.String()), err
}
