package diff

import (
	"strconv"

	"slipway.dev/slipway/internal/provider/capi"
	"slipway.dev/slipway/internal/provider/hive"
	"slipway.dev/slipway/internal/provider/hypershift"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/run/review"
)

// newMachines finds the changes that roll nothing, so that a pool's machines come to differ by their age.
func newMachines(cl *cluster) []review.Effect {
	var all []review.Effect
	for _, o := range cl.new.Where(providers.IsPool) {
		p := pair{cl.old.Find(o.ID()), o}
		if p.old == nil || p.old.APIVersion() != o.APIVersion() {
			continue
		}
		for _, what := range readAtCreation(cl, p) {
			all = append(all, cl.effect(review.NewMachines, "changes %s of the %s, for new machines only", what, named(o))...)
		}
	}
	return all
}

// readAtCreation names what changes about a pool, and is read only when a machine is made.
func readAtCreation(cl *cluster, p pair) []string {
	var changed []string
	note := func(differs bool, what string) {
		if differs {
			changed = append(changed, what)
		}
	}
	inPlace := p.new.String("spec", "management", "upgradeType") == "InPlace"
	switch {
	case !inPlace && rolls(cl, p): // every machine will be new
	case p.new.Kind() == hypershift.NodePool:
		note(p.differs(spec("nodeLabels")), "the node labels")
		note(p.differs(spec("taints")), "the taints")
		note(p.differs(spec("platform")), "the platform")
	case p.new.Kind() == hive.MachinePool:
		override, _ := p.new.Annotation("hive.openshift.io/override-machinepool-platform")
		mutable, _ := strconv.ParseBool(override)
		note(mutable && p.differs(spec("platform")), "the platform")
	default:
		id := capi.Referent(p.new, spec("template", "spec", "bootstrap", "configRef")...)
		config := pair{cl.old.Find(id), cl.new.Find(id)}
		note(p.new.Kind() == capi.MachineDeployment && config.old != nil && config.old.APIVersion() == config.new.APIVersion() && config.differs(spec("template", "spec")),
			"the "+id.Kind.Name)
	}
	return changed
}
