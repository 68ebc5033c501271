package adopt

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"slipway.dev/slipway/internal/object"
)

func TestMigrationRemovesWhatOnlyAClientSideApplySet(t *testing.T) {
	applied := object.Parse([]byte(`
apiVersion: v1
kind: Service
metadata:
  name: a
  finalizers: [old, unowned]
  managedFields:
  - manager: kubectl-client-side-apply
    operation: Update
    apiVersion: v1
    fieldsV1:
      f:metadata: {f:finalizers: {'v:"old"': {}}}
      f:spec:
        f:selector: {.: {}, f:app: {}}
        f:ports:
          'k:{"port":80}': {.: {}, f:port: {}, f:name: {}}
          'k:{"port":81}': {.: {}, f:port: {}}
  - manager: argocd-controller
    operation: Apply
    apiVersion: v1
    fieldsV1:
      f:metadata: {f:finalizers: {}}
      f:spec: {f:ports: {'k:{"port":80}': {.: {}, f:port: {}}}}
spec:
  type: ClusterIP
  selector: {app: a}
  ports: [{port: 80, name: http}, {port: 81}, {port: 82}]
`))
	got, err := afterMigration(&unstructured.Unstructured{Object: applied}, nil)
	if err != nil {
		t.Fatal(err)
	}
	delete(got.Map("metadata"), "managedFields")
	want := object.Parse([]byte(`
apiVersion: v1
kind: Service
metadata: {name: a, finalizers: [unowned]}
spec: {type: ClusterIP, ports: [{port: 80}, {port: 82}]}
`))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
