# To report status, the controller reads across the hub, and writes only the status of its own kinds.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: slipway-controller
rules:
- apiGroups: [slipway.dev]
  resources: [fleetclusters, components]
  verbs: [list, watch]
- apiGroups: [slipway.dev]
  resources: [fleetclusters/status, components/status]
  verbs: [patch]
- apiGroups: [hive.openshift.io]
  resources: [clusterdeployments, clusterpools, clusterdeploymentcustomizations, machinepools, syncsets, selectorsyncsets]
  verbs: [list, watch]
- apiGroups: [hiveinternal.openshift.io]
  resources: [clustersyncs]
  verbs: [list, watch]
- apiGroups: [hypershift.openshift.io]
  resources: [hostedclusters, hostedcontrolplanes, controlplanecomponents, nodepools]
  verbs: [list, watch]
- apiGroups: [siteconfig.open-cluster-management.io]
  resources: [clusterinstances]
  verbs: [list, watch]
- apiGroups: [cluster.x-k8s.io]
  resources: [clusters, machinedeployments, machinesets, machinepools]
  verbs: [list, watch]
- apiGroups: [controlplane.cluster.x-k8s.io]
  resources: [kubeadmcontrolplanes]
  verbs: [list, watch]
- apiGroups: [cluster.open-cluster-management.io]
  resources: [managedclusters, clustercurators]
  verbs: [list, watch]
- apiGroups: [operator.open-cluster-management.io]
  resources: [klusterlets]
  verbs: [list, watch]
- apiGroups: [apps]
  resources: [deployments, statefulsets, daemonsets]
  verbs: [list, watch]
- apiGroups: [batch]
  resources: [jobs]
  verbs: [list, watch]
# Runs check objects against a copy of the CRDs.
- apiGroups: [apiextensions.k8s.io]
  resources: [customresourcedefinitions]
  verbs: [list]
# The events of a FleetCluster, which has no namespace, go to the namespace default.
- apiGroups: [events.k8s.io]
  resources: [events]
  verbs: [create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: slipway-controller
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: slipway-controller
subjects:
- kind: ServiceAccount
  name: slipway-controller
