package baremetal

import (
	"slices"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/run/review"
	"slipway.dev/slipway/internal/text/english"
)

// Effects implements provider.Provider.
func (Provider) Effects(c *provider.Change) []review.Effect {
	var effects []review.Effect
	for _, p := range c.Kept(ClusterInstance, AgentClusterInstall) {
		effects = append(effects, installEffects(c, p)...)
	}
	for _, p := range c.Updated(ClusterInstance) {
		effects = append(effects, nodeEffects(c, p)...)
	}
	for _, p := range c.Updated(BareMetalHost) {
		effects = append(effects, hostEffects(c, p)...)
	}
	if len(c.Old.All) == 0 || len(c.New.All) == 0 {
		return effects // the hosts come or go with their folder
	}
	for _, p := range c.Pairs {
		switch o := p.Object(); {
		case o.Kind() == BareMetalHost && p.Old == nil:
			effects = append(effects, c.Effect(review.Scale, "adds the %s", provider.Named(o)).WithMachines(1))
		case o.Kind() == InfraEnv && p.Old != nil && p.New != nil && p.Differs("spec"):
			effects = append(effects, c.ForNewMachines(o, "the discovery image"))
		case o.Kind() == NMStateConfig && (p.Differs("spec") || p.Differs("metadata", "labels")):
			effects = append(effects, c.ForNewMachines(o, "the host network"))
		}
	}
	return effects
}

// provisioningFields returns the fields of a host's spec that are read only on the way to provisioning it.
func provisioningFields() []string {
	return []string{"rootDeviceHints", "bootMode", "raid", "firmware", "userData", "networkData", "metaData", "preprovisioningNetworkDataName"}
}

func nextInstall(c *provider.Change, o object.Object, what ...string) []review.Effect {
	if len(what) == 0 {
		return nil
	}
	return []review.Effect{c.Effect(review.NextInstall,
		"changes %s of the %s, for the next install only", english.List(what), provider.Named(o))}
}

// installEffects returns the effects on the install that a ClusterInstance or an AgentClusterInstall describes.
func installEffects(c *provider.Change, p provider.Pair) []review.Effect {
	var what []string
	if p.New.Kind() == AgentClusterInstall {
		for _, path := range changedBeside(p.Old.Map("spec"), p.New.Map("spec"), nil, "imageSetRef") {
			if path[0] != "holdInstallation" || held(p.New) {
				what = append(what, "spec."+path[0])
			}
		}
	} else if imageSetOf(p.Old) != imageSetOf(p.New) {
		what = append(what, "the image set")
	}
	if p.Differs("metadata", "annotations", groupAgent+"/install-config-overrides") {
		what = append(what, "the install-config")
	}
	if slices.ContainsFunc(manifestRefs(p.New), func(ref object.Reference) bool { return c.Pair(ref.To).Differs("data") }) {
		what = append(what, "the manifests")
	}
	effects := nextInstall(c, p.New, slices.Compact(what)...)
	if held(p.Old) && !held(p.New) {
		effects = append(effects, c.Effect(review.Create, "starts the install of the %s", provider.Named(p.New)))
	}
	return effects
}

func nodeEffects(c *provider.Change, p provider.Pair) []review.Effect {
	var effects []review.Effect
	before, after, name := nodesOf(p.Old), nodesOf(p.New), provider.Named(p.New)
	for _, host := range object.KeysOf(before, after) {
		old, node := before.Map(host), after.Map(host)
		differs := func(field string) bool { return len(object.Changed(old, node, field)) > 0 }
		switch {
		case old == nil:
			effects = append(effects, c.Effect(review.Scale, "adds the host %s to the %s", host, name).WithMachines(1))
		case node == nil:
			effects = append(effects, c.Effect(review.Release,
				"drops the host %s from the %s; SiteConfig deletes only what was pruned first", host, name))
		case slices.ContainsFunc([]string{"extraAnnotations", "extraLabels", "suppressedManifests"}, differs),
			differs("pruneManifests") && len(newlyPruned(old, node)) == 0:
			effects = append(effects, c.Effect(review.Unknown, "changes the manifests for the host %s of the %s: not judged", host, name))
		case held(p.Old) && len(changedBeside(old, node, nil, manifestFields()...)) > 0:
			effects = append(effects, nextInstall(c, p.New, "the host "+host)...)
		}
	}
	return effects
}

func hostEffects(c *provider.Change, p provider.Pair) []review.Effect {
	var what []string
	for _, field := range provisioningFields() {
		if p.SpecDiffers(field) {
			what = append(what, "spec."+field)
		}
	}
	reboots := false
	for _, key := range object.KeysOf(p.Old.Map("metadata", "annotations"), p.New.Map("metadata", "annotations")) {
		_, had := p.Old.Annotation(key)
		reboots = reboots || !had && strings.HasPrefix(key, "reboot."+groupMetal3)
		if name, ofAgent := strings.CutPrefix(key, "bmac."+groupAgent+"/"); ofAgent && p.Differs("metadata", "annotations", key) &&
			slices.Contains([]string{"role", "hostname", "installer-args", "ignition-config-overrides", "machine-config-pool"}, name) {
			what = append(what, "the "+name)
		}
	}
	return slices.Concat(nextInstall(c, p.New, what...), powerEffects(c, p, reboots), imageEffects(c, p))
}

func powerEffects(c *provider.Change, p provider.Pair, reboots bool) []review.Effect {
	var verb string
	switch was, is := p.Old.Get("spec", "online") == true, p.New.Get("spec", "online") == true; {
	case was && !is:
		verb = "powers off"
	case is && !was:
		verb = "powers on"
	case reboots:
		verb = "reboots"
	default:
		return nil
	}
	return []review.Effect{c.Effect(review.Power, "%s the %s", verb, provider.Named(p.New)).WithMachines(1)}
}

// imageEffects returns the effect of an edit to a host's image that does not deprovision it.
func imageEffects(c *provider.Change, p provider.Pair) []review.Effect {
	hasImage := func(o object.Object) bool {
		return o.String("spec", "image", "url") != "" || o.String("spec", "customDeploy", "method") != ""
	}
	switch {
	case !p.SpecDiffers("image", "customDeploy") || deprovisionedBy(p.Old, p.New) != nil:
		return nil
	case !hasImage(p.Old) && hasImage(p.New) && p.New.Get("spec", "externallyProvisioned") != true:
		return []review.Effect{c.Effect(review.Create, "writes an image to the disk of the %s", provider.Named(p.New)).WithMachines(1)}
	default:
		return nextInstall(c, p.New, "the image")
	}
}
