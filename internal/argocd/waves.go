package argocd

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/argocd/component"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/providers"
)

// HasWaves reports whether the user has set a wave on any of the objects.
func HasWaves(objects object.Set) bool {
	return slices.ContainsFunc(objects, func(o object.Object) bool {
		_, set := o.Annotation(SyncWave)
		return set
	})
}

// HasLaterWaves reports whether any of them is after wave 0.
func HasLaterWaves(objects object.Set) bool {
	return slices.ContainsFunc(objects, func(o object.Object) bool { return waveOf(o) > 0 })
}

// waveOf reads a wave as Argo CD does, which falls back on Helm's weight, and then on 0.
func waveOf(o object.Object) int {
	for _, key := range []string{SyncWave, "helm.sh/hook-weight"} {
		text, _ := o.Annotation(key)
		if wave, err := strconv.Atoi(text); err == nil {
			return wave
		}
	}
	return 0
}

// Order sets the order in which Argo CD creates and deletes objects. Namespaces and credentials go in the wave before
// the cluster, so that they are deleted after it, and a component that has dependencies in a wave after its Component.
// If the user has set a wave, none is added, and sync options keep the order of deletion.
func Order(objects *object.Index, components []*component.Component) {
	early := prerequisites(objects)
	for _, o := range objects.All {
		if outlives := providers.Lookup(o.Kind()).OutlivesCluster; outlives != nil && outlives(objects, o) {
			early[o.ID()] = true
		}
	}
	if !HasWaves(objects.All) {
		assignWaves(objects.All, components, early)
	}
	pruneLast(objects.All, early)
}

// PruneLast is the sync option that makes Argo CD delete an object only when all the others are gone.
const PruneLast = "PruneLast=true"

// pruneLast marks what must outlive the folder's clusters and is not in an earlier wave than all of them.
// Unlike a wave, the option does not change the order in which objects are created.
func pruneLast(objects object.Set, early map[object.ID]bool) {
	parts, first, named := map[object.ID]bool{}, math.MaxInt, clusterNames(objects)
	for _, o := range objects.Where(providers.IsVital) {
		for _, part := range providers.Parts(o) {
			parts[part] = true
		}
	}
	for _, o := range providers.Clusters(objects) {
		first = min(first, waveOf(o))
	}
	for _, o := range objects {
		id := o.ID()
		tooSoon := waveOf(o) >= first && (early[id] || id.Kind.IsNamespace() && named[id.Name])
		// The FleetCluster reports on the teardown.
		if options := Options(o); (tooSoon || parts[id] || id.Kind == object.FleetCluster) && !slices.Contains(options, PruneLast) {
			options = slices.DeleteFunc(options, func(option string) bool { return strings.HasPrefix(option, "PruneLast=") })
			o.Set(strings.Join(append(options, PruneLast), ","), "metadata", "annotations", SyncOptions)
		}
	}
}

func assignWaves(objects object.Set, components []*component.Component, early map[object.ID]bool) {
	waves, byName := map[object.ID]int{}, map[string]int{}
	for _, c := range components {
		byName[c.Name] = c.Wave
		for _, o := range c.Objects {
			waves[o.ID()] = c.Wave
		}
	}
	for _, o := range objects.OfKind(object.Component) {
		waves[o.ID()] = max(0, byName[o.Labels()[v1alpha1.LabelComponent]]-1)
	}
	for id := range early {
		waves[id] = -1
	}
	for _, namespace := range objects.Where(object.Kind.IsNamespace) {
		// It waits with its component only if nothing in it comes sooner.
		wave := waves[namespace.ID()]
		syncsEarlier := func(o object.Object) bool { return o.Namespace() == namespace.Name() && waves[o.ID()] < wave }
		if wave == 0 || slices.ContainsFunc(objects, syncsEarlier) {
			waves[namespace.ID()] = -1
		}
	}
	for _, o := range objects {
		if wave := waves[o.ID()]; wave != 0 {
			setWave(o, wave)
		}
	}
}

// ClusterNeeds returns the objects that cannot wait for anything: the vital ones and their credentials.
func ClusterNeeds(objects *object.Index) map[object.ID]bool {
	needs := prerequisites(objects)
	maps.Copy(needs, providers.Vital(objects.All))
	return needs
}

// prerequisites returns the credentials and what they in turn need. A wave waits for health, so an
// ExternalSecret ahead of its store, or a store ahead of its own token, would wait for ever.
func prerequisites(objects *object.Index) map[object.ID]bool {
	early := credentials(objects)
	for grew := len(early) > 0; grew; {
		names := map[string]bool{}
		for _, o := range objects.All {
			if early[o.ID()] {
				collectStrings(o["spec"], names)
			}
		}
		grew = false
		for _, o := range objects.All {
			secret, _ := o.Provides()
			if !early[o.ID()] && (names[secret.Name] || names[o.Name()] && servesSecrets(o.Kind())) {
				early[o.ID()], grew = true, true
			}
		}
	}
	return early
}

func servesSecrets(kind object.Kind) bool {
	return kind == object.ConfigMap || kind == object.Kind{Name: "ServiceAccount"} ||
		slices.Contains([]string{"SecretStore", "ClusterSecretStore", "VaultAuth", "VaultConnection", "Issuer", "ClusterIssuer"}, kind.Name) ||
		kind.Group == "generators."+object.GroupExternalSecret
}

func collectStrings(value any, into map[string]bool) {
	switch v := value.(type) {
	case string:
		into[v] = v != ""
	case []any:
		for _, item := range v {
			collectStrings(item, into)
		}
	case map[string]any:
		for _, item := range v {
			collectStrings(item, into)
		}
	}
}

func setWave(o object.Object, wave int) {
	o.Set(strconv.Itoa(wave), "metadata", "annotations", SyncWave)
}
