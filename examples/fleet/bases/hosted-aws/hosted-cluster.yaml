# Each overlay adds what `hypershift create infra aws` and `hypershift create iam aws` made for it.
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedCluster
metadata:
  name: cluster
spec:
  release:
    image: quay.io/openshift-release-dev/ocp-release:4.19.10-multi
  controllerAvailabilityPolicy: HighlyAvailable
  pullSecret:
    name: pull-secret
  dns:
    baseDomain: hosted.example.com
  etcd:
    managementType: Managed
    managed:
      storage:
        type: PersistentVolume
        persistentVolume:
          size: 8Gi
  secretEncryption:
    type: aescbc
    aescbc:
      activeKey:
        name: etcd-key
  networking:
    networkType: OVNKubernetes
    clusterNetwork:
    - cidr: 10.132.0.0/14
    serviceNetwork:
    - cidr: 172.31.0.0/16
  platform:
    type: AWS
    aws:
      region: us-east-1
      endpointAccess: Public
      # slipway adds HyperShift's own tag to this list, from each cluster's infraID.
      resourceTags:
      - key: managed-by
        value: slipway
      - key: cost-center
        value: platform
  services:
  - service: APIServer
    servicePublishingStrategy:
      type: LoadBalancer
  - service: OAuthServer
    servicePublishingStrategy:
      type: Route
  - service: Konnectivity
    servicePublishingStrategy:
      type: Route
  - service: Ignition
    servicePublishingStrategy:
      type: Route
