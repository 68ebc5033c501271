apiVersion: standin.cluster.x-k8s.io/v1
kind: StandInClusterTemplate
metadata: {name: standard, namespace: agree}
spec: {template: {spec: {flavor: one}}}
---
apiVersion: standin.cluster.x-k8s.io/v1
kind: StandInControlPlaneTemplate
metadata: {name: standard, namespace: agree}
spec: {template: {spec: {flavor: one}}}
---
apiVersion: standin.cluster.x-k8s.io/v1
kind: StandInConfigTemplate
metadata: {name: standard, namespace: agree}
spec: {template: {spec: {flavor: one}}}
---
apiVersion: standin.cluster.x-k8s.io/v1
kind: StandInMachineTemplate
metadata: {name: standard, namespace: agree}
spec: {template: {spec: {flavor: one}}}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: ClusterClass
metadata: {name: standard, namespace: agree}
spec:
  infrastructure:
    templateRef: {apiVersion: standin.cluster.x-k8s.io/v1, kind: StandInClusterTemplate, name: standard}
  controlPlane:
    templateRef: {apiVersion: standin.cluster.x-k8s.io/v1, kind: StandInControlPlaneTemplate, name: standard}
  workers:
    machineDeployments:
    - class: small
      failureDomain: east
      bootstrap:
        templateRef: {apiVersion: standin.cluster.x-k8s.io/v1, kind: StandInConfigTemplate, name: standard}
      infrastructure:
        templateRef: {apiVersion: standin.cluster.x-k8s.io/v1, kind: StandInMachineTemplate, name: standard}
  variables:
  - {name: cores, required: true, schema: {openAPIV3Schema: {type: integer, minimum: 2}}}
  - {name: disk, required: true, schema: {openAPIV3Schema: {type: integer, default: 20}}}
  - name: team
    required: false
    schema: {openAPIV3Schema: {type: string, maxLength: 9, x-kubernetes-validations: [{rule: "oldSelf != 'blue' || self != 'red'"}]}}
  patches:
  - name: size
    definitions:
    - selector: {apiVersion: standin.cluster.x-k8s.io/v1, kind: StandInMachineTemplate, matchResources: {machineDeploymentClass: {names: [small]}}}
      jsonPatches: [{op: add, path: /spec/template/spec/cores, valueFrom: {variable: cores}}]
  - name: big-disk
    enabledIf: "{{ gt (int .disk) 50 }}"
    definitions:
    - selector: {apiVersion: standin.cluster.x-k8s.io/v1, kind: StandInConfigTemplate, matchResources: {machineDeploymentClass: {names: ["*"]}}}
      jsonPatches: [{op: replace, path: /spec/template/spec/flavor, value: big}]
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: base, namespace: agree}
spec:
  topology:
    classRef: {name: standard}
    version: v1.33.2
    workers:
      machineDeployments: [{class: small, name: general, replicas: 0}]
    variables: [{name: cores, value: 4}, {name: team, value: blue}]
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata: {name: base, namespace: agree}
spec:
  clusterName: none
  selector: {matchLabels: {pool: a}}
  template:
    metadata: {labels: {pool: a}}
    spec:
      clusterName: none
      version: v1.33.2
      bootstrap: {dataSecretName: join}
      infrastructureRef: {apiGroup: standin.cluster.x-k8s.io, kind: StandInMachineTemplate, name: standard}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineHealthCheck
metadata: {name: base, namespace: agree}
spec: {clusterName: none, selector: {matchLabels: {pool: a}}}
