package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"slipway.dev/slipway/test/fleetgen"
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
	// work is the fleet's working tree, which all remotes of one size share.
	work      string
	clusters  int
	published int
	// edits counts across all remotes, so that no edit repeats what an earlier one left in a shared working tree.
	edits *int
}

func (b *bench) newRemote(ctx context.Context, transport string, clusters int) (*remote, error) {
	work, err := b.fleet(ctx, clusters)
	if err != nil {
		return nil, err
	}
	b.remotes++
	name := fmt.Sprintf("%d-%s-%d.git", b.remotes, transport, clusters)
	r := &remote{slipway: b.slipway, dir: filepath.Join(b.dir, "remotes", name), work: work, clusters: clusters, edits: &b.edits}
	// The server must not collect garbage in the background of a measurement.
	if _, err := git(ctx, work, "clone", "--bare", "--config=receive.autogc=false", ".", r.dir); err != nil {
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

func (r *remote) publishFirst(ctx context.Context) (sample, error) { return r.publish(ctx, r.clusters) }

// publishChange scales one cluster, a different one each time, and publishes that. Only the publish is measured.
func (r *remote) publishChange(ctx context.Context) (sample, error) {
	*r.edits++
	i := *r.edits % r.clusters
	if err := fleetgen.WriteCluster(r.work, i, fleetgen.Workers+*r.edits); err != nil {
		return sample{}, err
	}
	err := gitSteps(ctx, r.work,
		[]string{"commit", "--quiet", "--message=Scale a cluster", "--", fleetgen.Folder(i)},
		[]string{"push", r.dir, "main"})
	if err != nil {
		return sample{}, err
	}
	return r.publish(ctx, 1)
}

// publish runs slipway, and requires that it rendered and changed that many clusters, no more and no fewer.
func (r *remote) publish(ctx context.Context, want int) (sample, error) {
	var out bytes.Buffer
	cmd := exec.CommandContext(ctx, r.slipway, "publish", r.url, "--ref", "main", "-o", "json")
	cmd.Stdout = &out
	s, err := measure(cmd)
	if err != nil {
		return s, fmt.Errorf("%w\n%s", err, tail(out.Bytes()))
	}
	var got outcome
	if err := json.Unmarshal(out.Bytes(), &got); err != nil {
		return s, fmt.Errorf("reading slipway's output: %w", err)
	}
	tip, err := git(ctx, r.dir, "rev-parse", "rendered")
	if err != nil {
		return s, err
	}
	r.published++
	return s, got.verify(tip, r.clusters, want)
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

func (o outcome) verify(tip string, clusters, want int) error {
	o.Findings = slices.DeleteFunc(o.Findings, func(p problem) bool { return p.Rule == "schema-missing" }) // most scenarios have none
	changed, rendered := 0, 0
	for _, c := range o.Clusters {
		if c.State == "changed" {
			changed++
		}
		if c.Rendered {
			rendered++
		}
	}
	switch {
	case o.Published != tip:
		return fmt.Errorf("slipway reports commit %q, but the rendered branch is at %s", o.Published, tip)
	case len(o.Findings) > 0:
		return fmt.Errorf("the fleet should be clean, but has %d findings; the first: %v", len(o.Findings), o.Findings[0])
	case len(o.Clusters) != clusters || changed != want || rendered != want:
		return fmt.Errorf("slipway rendered %d and changed %d of %d clusters, want %d of %d", rendered, changed, len(o.Clusters), want, clusters)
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
