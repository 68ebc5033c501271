package cli_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/review"
	"slipway.dev/slipway/tasks/report"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

var sequences = flag.Int("sequences", 12, "random sequences of commits to try")

// TestSequencesOfCommits reviews and publishes random commits, failed ones among them. It checks that nothing vital is
// deleted without consent, and that a review foretells the publish.
func TestSequencesOfCommits(t *testing.T) {
	var deletions, refusals atomic.Int64
	t.Cleanup(func() {
		t.Logf("%d deletions and %d refusals", deletions.Load(), refusals.Load())
		if !t.Failed() && (deletions.Load() == 0 || refusals.Load() == 0) {
			t.Error("the sequences do not reach the guard")
		}
	})
	for seed := range uint64(*sequences) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			r := rand.New(rand.NewPCG(seed, 14))
			d := draft{shared: map[string]bool{"Namespace/shared": true, sharedCredentials: true, sharedCRD: true}}
			for range 6 {
				d.add(r)
			}
			s := sequence{t: t, repo: drive.NewRepo(t), hub: hubModel{}, used: map[string]bool{}}
			s.repo.Publish(d.files())
			s.hub.sync(t, s.repo.Rendered())
			for history := []draft{d.clone()}; len(history) < 14 && !t.Failed(); history = append(history, d.clone()) {
				t.Log(d.change(r, history), d.destroy, d.release)
				deleted, refused := s.commit(d)
				deletions.Add(int64(deleted))
				refusals.Add(int64(refused))
			}
		})
	}
}

type sequence struct {
	t    *testing.T
	repo *drive.Repo
	hub  hubModel
	// used are the listed entries that have deleted something.
	used map[string]bool
}

// commit reviews, publishes and syncs a draft, and returns the numbers of deletions and refusals.
func (s *sequence) commit(d draft) (deletions, refusals int) {
	s.repo.Set(d.files())
	reviewed := reviewOf(s.t, s.repo)
	checked := drive.JSON(s.t, "check", s.repo.Dir, "--base", "HEAD~1")
	published := drive.JSON(s.t, "publish", s.repo.Dir)
	for command, foretold := range map[string]drive.Result{"diff": drive.ResultOf(reviewed.Result), "check --base": checked} {
		for _, state := range []fleet.State{fleet.Changed, fleet.Removed, fleet.Failed} {
			fixture.Same(s.t, fmt.Sprintf("the %s folders of %s", state, command), published.Paths(state), foretold.Paths(state))
		}
		fixture.Same(s.t, "the errors of "+command, errorsOf(published), errorsOf(foretold))
	}
	created, deleted := s.hub.sync(s.t, s.repo.Rendered())
	s.checkConsent(d, deleted)
	s.checkEffects(reviewed, published, created, deleted)
	return len(deleted), strings.Count(strings.Join(errorsOf(published), " "), "cluster-destroyed")
}

func (s *sequence) checkConsent(d draft, deleted []deletion) {
	if !d.typo {
		maps.DeleteFunc(s.used, func(entry string, _ bool) bool { return !slices.Contains(d.destroy, entry) })
	}
	allows := func(entry string) bool { return slices.Contains(d.destroy, entry) && !s.used[entry] }
	for _, gone := range deleted {
		if !allows(gone.key) && !allows(gone.owner) {
			s.t.Errorf("%s is deleted without consent", gone.key)
		}
	}
	for _, gone := range deleted {
		if gone.owner == "" {
			s.used[gone.key] = true
		}
	}
}

func (s *sequence) checkEffects(reviewed report.Reviewed, published drive.Result, created []string, deleted []deletion) {
	effects := func(kinds ...review.Kind) (all, carriedOut []string) {
		for _, e := range reviewed.Effects {
			for _, folder := range e.Clusters {
				if !slices.Contains(kinds, e.Kind) {
					continue
				}
				all = append(all, e.Text)
				if slices.Contains(slices.Concat(published.Paths(fleet.Changed), published.Paths(fleet.Removed)), folder) {
					carriedOut = append(carriedOut, e.Text)
				}
			}
		}
		return all, carriedOut
	}
	names := func(texts []string, name string) bool {
		return name != "" && slices.ContainsFunc(texts, func(text string) bool {
			return strings.Contains(text, " "+name) || strings.Contains(text, review.Placeholder)
		})
	}
	destroys, _ := effects(review.Destroy)
	for _, gone := range deleted {
		if !names(destroys, gone.name) && !names(destroys, gone.ownerName) {
			s.t.Errorf("%s is deleted, and diff said %q", gone.key, destroys)
		}
	}
	arrivals, _ := effects(review.Create, review.Restore)
	for _, name := range created {
		if !names(arrivals, name) {
			s.t.Errorf("%s is created, and diff said %q", name, arrivals)
		}
	}
	if _, carriedOut := effects(review.Create); len(carriedOut) > len(created) {
		s.t.Errorf("diff said %q, and %q are created", carriedOut, created)
	}
}

func reviewOf(t *testing.T, repo *drive.Repo, flags ...string) (reviewed report.Reviewed) {
	t.Helper()
	out := drive.Run(t, append([]string{"diff", repo.Dir, "--base", "HEAD~1", "-o", "json"}, flags...)...)
	if err := json.Unmarshal([]byte(out.Stdout), &reviewed); err != nil {
		t.Fatalf("exit %d: %s%s", out.Code, out.Stdout, out.Stderr)
	}
	return reviewed
}

func errorsOf(r drive.Result) (errs []string) {
	for _, f := range r.Findings {
		if f.Severity == finding.Error {
			errs = append(errs, fmt.Sprint(f.Rule, " ", f.Cluster, " ", f.Message))
		}
	}
	return errs
}
