// Package hive is the provider for OpenShift Hive, and for the installer that Hive runs.
package hive

import (
	"slices"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/provider/hive/admission"
	"slipway.dev/slipway/internal/provider/hive/credentials"
)

// Group is Hive's API group.
const Group = "hive.openshift.io"

// Hive's kinds. Nothing assigns to these.
var (
	ClusterDeployment = object.Kind{Group: Group, Name: "ClusterDeployment"}
	ClusterPool       = object.Kind{Group: Group, Name: "ClusterPool"}
	ClusterClaim      = object.Kind{Group: Group, Name: "ClusterClaim"}
	ClusterImageSet   = object.Kind{Group: Group, Name: "ClusterImageSet"}
	MachinePool       = object.Kind{Group: Group, Name: "MachinePool"}
	SyncSet           = object.Kind{Group: Group, Name: "SyncSet"}
	SelectorSyncSet   = object.Kind{Group: Group, Name: "SelectorSyncSet"}
	CustomizationKind = object.Kind{Group: Group, Name: "ClusterDeploymentCustomization"}
)

// Provider implements provider.Provider.
type Provider struct{}

// Kinds implements provider.Provider.
func (Provider) Kinds() []provider.Kind {
	needs := provider.SecretsUnder("credentialsSecretRef", "certificatesSecretRef", "metadataJSONSecretRef", "adminKubeconfigSecretRef")
	return append([]provider.Kind{
		{
			Kind: ClusterDeployment, Role: provider.Cluster, References: clusterRefs,
			Judged:  []string{"provisioning", "powerState", "installAttemptsLimit", "preserveOnDelete", "installed", "clusterMetadata"},
			Version: installVersion, DeclareCluster: declareCredentials,
			Generated: func(o object.Object) bool { return o.Map("spec", "clusterPoolRef") != nil },
			Facts:     clusterFacts, Validate: validateDeployment, Frozen: frozenDeployment, Deletion: deploymentDeletion,
			Needs: needs, Destroys: markedForDeletion, Claims: identity,
		},
		{
			Kind: ClusterPool, Role: provider.Cluster, References: clusterRefs, Facts: clusterFacts, SizeField: "size",
			Judged: []string{
				"platform", "baseDomain", "imageSetRef", "installConfigSecretTemplateRef", "customizationRef", "inventory",
				"installAttemptsLimit", "maxConcurrent",
			},
			Needs: needs, Destroys: poolClaimLifetime,
			Version: installVersion, DeclareCluster: declareCredentials, Validate: webhook(admission.ClusterPool),
		},
		{Kind: ClusterImageSet, Removed: imageSetRemoved, Facts: imageSetFacts, Validate: webhook(admission.ClusterImageSet)},
		{Kind: CustomizationKind, Facts: customizationFacts, PatchesReferrer: true},
		{Kind: MachinePool, Role: provider.Pool, Judged: []string{"platform"}, Frozen: frozenPool, Validate: webhook(admission.MachinePool),
			Destroys: removedZones, OutlivesCluster: clusterIsPreserved, ClusterRef: clusterOfPool},
		{Kind: ClusterClaim, Role: provider.Vital, Destroys: claimLifetime, References: func(o object.Object) []object.Reference {
			return []object.Reference{provider.RefByName(o, ClusterPool, "spec", "clusterPoolName")}
		}},
		{
			Kind: object.Kind{Group: Group, Name: "*SyncSet"}, Embeds: synced, Destroys: unsynced, Owner: onlyTarget,
			Validate: webhook(admission.SyncSet), Requests: requestedBySyncSet,
		},
		{Kind: object.Kind{Group: Group, Name: "ClusterRelocate"}, Destroys: relocated},
	}, provider.HarmlessKinds(Group, "*SyncIdentityProvider")...)
}

func clusterRefs(o object.Object) []object.Reference {
	configMaps := slices.DeleteFunc(ManifestsRefs(o), func(ref object.Reference) bool { return ref.To.Kind == object.Secret })
	return slices.Concat(configMaps, o.SecretRefs(), []object.Reference{CustomizationRef(o)})
}

// InstallVersion returns the version that a cluster is installed with. It says nothing of a running cluster.
func InstallVersion(find func(object.ID) object.Object, o object.Object) string {
	return releaseOf(find, o).Version
}

func installVersion(objects *object.Index, o object.Object) string {
	return InstallVersion(objects.Find, o)
}

func declareCredentials(objects *object.Index, o object.Object, into *v1alpha1.DeclaredCluster) {
	if RunsInstaller(o) {
		mode := credentials.Effective(CredentialsOf(readInstall(objects, o)))
		into.CredentialsMode, into.CredentialsSource = mode.Mode, string(mode.Source)
	}
}
