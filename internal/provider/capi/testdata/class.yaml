apiVersion: cluster.x-k8s.io/v1beta2
kind: ClusterClass
metadata: {name: standard, namespace: classes}
spec:
  infrastructure:
    templateRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: DevClusterTemplate, name: standard}
  controlPlane:
    templateRef: {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlaneTemplate, name: standard}
  workers:
    machineDeployments:
    - class: small
      bootstrap:
        templateRef: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate, name: standard}
      infrastructure:
        templateRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: DevMachineTemplate, name: small}
  variables:
  - {name: cores, required: true, schema: {openAPIV3Schema: {type: integer}}}
  - {name: disk, required: true, schema: {openAPIV3Schema: {type: integer, default: 20}}}
  - {name: dns, required: false, schema: {openAPIV3Schema: {type: string, default: v1.12.0}}}
  - {name: vault, required: false, schema: {openAPIV3Schema: {type: string, format: ipv4}}}
  - name: region
    required: false
    schema: {openAPIV3Schema: {type: string, maxLength: 20, x-kubernetes-validations: [{rule: self == oldSelf, message: it is fixed}]}}
  patches:
  - name: size
    definitions:
    - selector:
        apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
        kind: DevMachineTemplate
        matchResources: {machineDeploymentClass: {names: [small]}}
      jsonPatches:
      - {op: add, path: /spec/template/spec/cores, valueFrom: {variable: cores}}
      - {op: add, path: /spec/template/spec/disk, valueFrom: {variable: disk}}
    - selector:
        apiVersion: controlplane.cluster.x-k8s.io/v1beta2
        kind: KubeadmControlPlaneTemplate
        matchResources: {controlPlane: true}
      jsonPatches:
      - {op: add, path: /spec/template/spec/kubeadmConfigSpec/clusterConfiguration, valueFrom: {template: "dns: {imageTag: {{ .dns }}}"}}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: DevClusterTemplate
metadata: {name: standard, namespace: classes}
spec: {template: {spec: {}}}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlaneTemplate
metadata: {name: standard, namespace: classes}
spec: {template: {spec: {kubeadmConfigSpec: {preKubeadmCommands: [plane]}}}}
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata: {name: standard, namespace: classes}
spec: {template: {spec: {preKubeadmCommands: [worker]}}}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: DevMachineTemplate
metadata: {name: small, namespace: classes}
spec: {template: {spec: {image: one}}}
