package pipelines

import (
	"testing"

	"slipway.dev/slipway/tasks/fetch"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/fleetgen"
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
