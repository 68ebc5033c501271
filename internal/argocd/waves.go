package argocd

import (
	"maps"
	"slices"
	"strconv"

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

// Order puts namespaces and credentials in the wave before the cluster, so that they are deleted after it, and each
// component that has dependencies in a wave after its Component. Where the user has set a wave, theirs stand and none is added.
func Order(objects object.Set, components []*component.Component) {
	if HasWaves(objects) {
		return
	}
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
	for id := range prerequisites(objects) {
		waves[id] = -1
	}
	for _, namespace := range objects.OfKind(object.Namespace) {
		// It waits with its component only if nothing in it comes sooner.
		if wave := waves[namespace.ID()]; wave == 0 || slices.ContainsFunc(objects, func(o object.Object) bool { return o.Namespace() == namespace.Name() && waves[o.ID()] < wave }) {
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
func ClusterNeeds(objects object.Set) map[object.ID]bool {
	needs := prerequisites(objects)
	maps.Copy(needs, providers.Vital(objects))
	return needs
}

// prerequisites returns the credentials and what they in turn need. A wave waits for health, so an
// ExternalSecret ahead of its store, or a store ahead of its own token, would wait for ever.
func prerequisites(objects object.Set) map[object.ID]bool {
	early := credentials(objects)
	for grew := len(early) > 0; grew; {
		names := map[string]bool{}
		for _, o := range objects {
			if early[o.ID()] {
				collectStrings(o["spec"], names)
			}
		}
		grew = false
		for _, o := range objects {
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
