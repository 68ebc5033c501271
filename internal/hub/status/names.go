package status

import (
	"context"
	"strings"

	"k8s.io/client-go/rest"

	"slipway.dev/slipway/apis/v1alpha1"
)

// Names returns the FleetClusters that start with a prefix, for a shell to complete. A failure only makes them fewer.
func Names(ctx context.Context, config *rest.Config, prefix string) []string {
	var names []string
	if h, err := newHub(config, Scope{}); err == nil {
		_, _ = h.clusters.from.list(ctx, func(c *v1alpha1.FleetCluster) {
			if strings.HasPrefix(c.Name, prefix) {
				names = append(names, c.Name)
			}
		})
	}
	return names
}
