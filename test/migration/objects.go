// Package migration makes a hub that has lived on Cluster API's v1beta1, for the tests of a migration here and in test/e2e.
package migration

import (
	"fmt"
	"strings"

	"slipway.dev/slipway/test/capi"
	"slipway.dev/slipway/test/fixture"
)

// Cluster returns a Cluster at v1beta1 in a namespace of its name, with the provider's objects that it and its pools need.
func Cluster(name string) string {
	return fmt.Sprintf(`apiVersion: %[2]s/v1
kind: StandInCluster
metadata: {name: %[1]s, namespace: %[1]s}
spec: {}
---
apiVersion: %[2]s/v1
kind: StandInMachineTemplate
metadata: {name: small, namespace: %[1]s}
spec: {template: {spec: {flavor: small}}}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata: {name: %[1]s, namespace: %[1]s}
spec:
  infrastructureRef:
    apiVersion: %[2]s/v1
    kind: StandInCluster
    name: %[1]s
`, name, capi.ProviderGroup)
}

// Pool returns a MachineDeployment at v1beta1, of no machines. Any change to its template makes a MachineSet all the same.
func Pool(cluster, name string) string {
	return fmt.Sprintf(`apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineDeployment
metadata: {name: %[2]s, namespace: %[1]s}
spec:
  clusterName: %[1]s
  replicas: 0
  selector:
    matchLabels: {pool: %[2]s}
  template:
    metadata:
      labels: {pool: %[2]s}
    spec:
      clusterName: %[1]s
      version: v1.33.0
      nodeDrainTimeout: 5m # long jobs
      bootstrap:
        dataSecretName: user-data
      infrastructureRef:
        apiVersion: %[3]s/v1
        kind: StandInMachineTemplate
        name: small
`, cluster, name, capi.ProviderGroup)
}

// Checks returns n MachineHealthChecks, which have a status, and n MachineDrainRules, which have none, at v1beta1.
func Checks(cluster string, n int) string {
	var all []string
	for i := range n {
		all = append(all, fmt.Sprintf(`apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineHealthCheck
metadata: {name: check-%[2]d, namespace: %[1]s}
spec:
  clusterName: %[1]s
  selector: {matchLabels: {pool: pool-%[2]d}}
  maxUnhealthy: 40%%
  unhealthyConditions: [{type: Ready, status: "False", timeout: 8m}]
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineDrainRule
metadata: {name: rule-%[2]d, namespace: %[1]s}
spec: {drain: {behavior: Skip}, pods: [{selector: {matchLabels: {app: app-%[2]d}}}]}
`, cluster, i))
	}
	return strings.Join(all, "---\n")
}

// BootstrapTemplate returns a KubeadmConfigTemplate at v1beta1.
func BootstrapTemplate(namespace string) string {
	return fmt.Sprintf(`apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
kind: KubeadmConfigTemplate
metadata: {name: workers, namespace: %s}
spec:
  template:
    spec:
      joinConfiguration:
        nodeRegistration:
          kubeletExtraArgs:
            max-pods: "200"
            cloud-provider: external
`, namespace)
}

// Source returns a config repo with a folder for each cluster.
func Source(names ...string) fixture.Files {
	files := fixture.Files{}
	for _, name := range names {
		files["clusters/"+name+"/kustomization.yaml"] = "resources: [cluster.yaml, pool.yaml]\n"
		files["clusters/"+name+"/cluster.yaml"] = fixture.Namespace(name) + "\n---\n" + Cluster(name)
		files["clusters/"+name+"/pool.yaml"] = Pool(name, "workers")
	}
	return files
}
