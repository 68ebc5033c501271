package pipelines

import (
	"testing"

	"slipway.dev/slipway/tasks/fetch"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/fleetgen"
	"slipway.dev/slipway/test/gittest"
)

// BenchmarkCheck is for profiling the stages. The figures of record come from `make bench`.
func BenchmarkCheck(b *testing.B) {
	dir := b.TempDir()
	fixture.Must(b, fleetgen.Write(dir, 300))
	b.ReportAllocs()
	for b.Loop() {
		run, err := Check(b.Context(), fetch.Location{Repo: dir}, Options{})
		if err != nil || len(run.Findings) > 1 { // the fleet has no schemas
			b.Fatal(err, run.Findings)
		}
	}
}

// BenchmarkPublish adds Git to the profile.
func BenchmarkPublish(b *testing.B) {
	repo := gittest.New(b)
	fixture.Must(b, fleetgen.Write(repo.Dir, 1000))
	repo.Git("add", "--all")
	repo.Git("commit", "--quiet", "--message", "Add the fleet")
	repo.Git("repack", "-adq")
	b.ReportAllocs()
	for b.Loop() {
		_, err := Publish(b.Context(), fetch.Location{Repo: repo.Dir}, Destination{Repo: gittest.NewBare(b).Dir, Branch: "rendered"}, Options{})
		fixture.Must(b, err)
	}
}
