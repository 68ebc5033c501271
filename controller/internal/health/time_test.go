package health

import (
	"errors"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/view"
)

func TestAnInstallWithNoLimitOfItsOwnIsOverdueAfterAnHour(t *testing.T) {
	start := time.Unix(1e9, 0)
	m := view.Meta{Namespace: "n", Name: "c", UID: "u", Created: metav1.NewTime(start)}
	for kind, apiVersion := range map[string]string{"HostedCluster": "hypershift.openshift.io/v1beta1", "Cluster": "cluster.x-k8s.io/v1beta2"} {
		s := &Snapshot{FleetCluster: &view.FleetCluster{}}
		s.FleetCluster.Spec.Clusters = []v1alpha1.DeclaredCluster{{ObjectReference: v1alpha1.ObjectReference{APIVersion: apiVersion, Kind: kind, Namespace: "n", Name: "c"}}}
		s.HostedClusters.Items, s.Clusters.Items = []*view.HostedCluster{{Metadata: m}}, []*view.Cluster{{Metadata: m}}
		expect := func(after time.Duration, phase v1alpha1.Phase, again time.Time) {
			t.Helper()
			s.Now = start.Add(after)
			status, until := Status(s, Handlers())
			if s.FleetCluster.Status = status; status.Phase != phase || !until.Equal(again) {
				t.Errorf("%s after %s: %s until %s", kind, after, status.Phase, until)
			}
		}
		expect(59*time.Minute, v1alpha1.PhaseInstalling, start.Add(time.Hour))
		expect(time.Hour, v1alpha1.PhaseDegraded, time.Time{})
		s.HostedClusters.Err, s.Clusters.Err = errors.New("refused"), errors.New("refused")
		expect(2*time.Hour, v1alpha1.PhaseUnknown, time.Time{})
	}
}
