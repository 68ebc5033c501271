package jsonpatch

import (
	"slices"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/ocm"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/run/fleet"
)

// register adds the registration objects that the user has not written.
func (c *customizer) register(cfg *config.Config) {
	if cfg.Registration == nil {
		return
	}
	written, clusters, made := c.objects.Index(), providers.Clusters(c.objects), map[object.ID]bool{}
	for _, i := range c.selectedBy(cfg.Registered) {
		objects := ocm.Register(cfg.Registration, written, clusters, c.objects[i])
		if len(objects) > 0 && !slices.Contains(c.matched, fleet.RegistrationID()) {
			c.matched = append(c.matched, fleet.RegistrationID())
		}
		for _, o := range objects {
			if id := o.ID(); written.Find(id) == nil && !made[id] {
				c.objects, made[id] = append(c.objects, o), true
			}
		}
	}
}
