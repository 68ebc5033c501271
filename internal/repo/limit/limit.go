// Package limit holds the bounds on input. Past one, a run fails early with limit-exceeded instead of running out of memory.
package limit

// The limits.
const (
	// SourceFile leaves room for the whole OpenAPI schemas that some repos keep.
	SourceFile = 64 << 20
	Clusters   = 20_000
	// OverlayDepth counts kustomizations, the cluster's own included.
	OverlayDepth = 64
	// PatchOperations is per list.
	PatchOperations = 10_000
	// PatchTemplate is the bytes that one Go template in a patch of a class may write, loop over, and pass to functions.
	PatchTemplate = 1 << 20
	// Charts is the number of times that one folder renders a chart.
	Charts = 1000
	// ChartItems is the numbers that one render of a chart may count through, and the bytes that it may repeat.
	ChartItems = 10_000_000
	// HubOutput is what Argo CD accepts of one Application by default.
	HubOutput   = 10_000_000
	OtherOutput = 100_000_000
	// Vendored is what one remote input may hold, unpacked.
	Vendored = 100_000_000
)

// Output returns the limit on what one folder renders.
func Output(forHub bool) int64 {
	if forHub {
		return HubOutput
	}
	return OtherOutput
}
