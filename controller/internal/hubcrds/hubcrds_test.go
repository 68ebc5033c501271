package hubcrds

import (
	"fmt"
	"testing"

	"slipway.dev/slipway/internal/object/schema"
)

func TestTheProvidersKindsComeFirstOnALargeHub(t *testing.T) {
	const cluster = "HostedCluster.hypershift.openshift.io"
	hub := schema.Hub{cluster: make([]byte, 50_000)}
	for i := range 2000 {
		hub[fmt.Sprintf("Kind%d.example.com", i)] = make([]byte, 2000)
	}
	fitting, size := fit(hub), 0
	for _, data := range fitting {
		size += len(data)
	}
	if fitting[cluster] == nil || size > room || size < room*9/10 {
		t.Errorf("%d CRDs take %d bytes, with %d for the cluster", len(fitting), size, len(fitting[cluster]))
	}
}
