package hub

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/controllers/crdmigrator"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/internal/provider/capi"
)

// migrators are the storage migrators that already run on the hub.
type migrators struct {
	hyperShift bool
	// providers are the Deployments of Cluster API's controllers.
	providers []appsv1.Deployment
}

func (h *Hub) otherMigrators(ctx context.Context) (migrators, error) {
	var progress corev1.ConfigMapList
	if err := h.client.List(ctx, &progress, client.MatchingFields{"metadata.name": "capi-migration-status"}); err != nil {
		return migrators{}, err
	}
	var deployments appsv1.DeploymentList
	err := h.client.List(ctx, &deployments, client.HasLabels{clusterv1.ProviderNameLabel})
	return migrators{slices.ContainsFunc(progress.Items, unfinished), deployments.Items}, err
}

func unfinished(progress corev1.ConfigMap) bool {
	var status struct{ Conditions []metav1.Condition }
	return json.Unmarshal([]byte(progress.Data["status"]), &status) == nil &&
		!meta.IsStatusConditionTrue(status.Conditions, "MigrationComplete")
}

// of returns the name of the migrator that is responsible for a CRD, or "".
func (m migrators) of(c crd) string {
	if m.hyperShift && !slices.Contains([]string{capi.GroupControlPlane, capi.GroupBootstrap}, c.Spec.Group) &&
		c.kind().Name != "ExtensionConfig" {
		return "HyperShift"
	}
	if c.Annotations[clusterv1.CRDMigrationObservedGenerationAnnotation] == strconv.FormatInt(c.Generation, 10) && !c.migrated() {
		return "" // it has passed over the CRD with its storage phase off, and will not look again
	}
	for _, d := range m.providers {
		if d.Labels[clusterv1.ProviderNameLabel] == c.Labels[clusterv1.ProviderNameLabel] && migrates(d, c.kind().Name) {
			return d.Namespace + "/" + d.Name
		}
	}
	return ""
}

// migrates reports whether a controller migrates a CRD, according to its flags. It skips the kinds of disabled features.
func migrates(d appsv1.Deployment, kind string) bool {
	var words []string
	for _, container := range d.Spec.Template.Spec.Containers {
		words = slices.Concat(words, container.Command, container.Args)
	}
	switch flags := strings.Join(words, " "); {
	case d.Spec.Replicas != nil && *d.Spec.Replicas == 0, strings.Contains(flags, string(crdmigrator.StorageVersionMigrationPhase)):
		return false
	case kind == "ClusterClass", kind == "KubeadmControlPlaneTemplate":
		return strings.Contains(flags, "ClusterTopology=true")
	case kind == "ExtensionConfig":
		return strings.Contains(flags, "RuntimeSDK=true")
	default:
		return kind != "MachinePool" || !strings.Contains(flags, "MachinePool=false")
	}
}
