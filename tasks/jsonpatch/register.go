package jsonpatch

import (
	"cmp"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/ocm"
	"slipway.dev/slipway/internal/repo/config"
)

// register adds the registration objects that the user has not written. A pool gets none: its clusters have no names yet.
func (c *customizer) register(cfg *config.Config) {
	if cfg.Registration == nil {
		return
	}
	written := c.objects
	for _, i := range c.selectedBy(cfg.Registered) {
		cluster := c.objects[i]
		if cluster.Kind() == object.ClusterPool {
			continue
		}
		c.match(config.File, cfg.Line("registration"))
		name := cmp.Or(written.ManagedClusterOf(cluster).Name(), cluster.ManagedClusterName())
		hasKlusterlet := written.KlusterletOf(name) != nil
		for _, o := range ocm.Objects(cfg.Registration, cluster, name) {
			if forKlusterlet := o.Kind() == object.Klusterlet || o.Kind() == object.Namespace; c.objects.Find(o.ID()) == nil && (!forKlusterlet || !hasKlusterlet) {
				c.objects = append(c.objects, o)
			}
		}
	}
}
