apiVersion: hypershift.openshift.io/v1beta1
kind: HostedCluster
metadata:
  name: one
spec:
  release:
    image: registry.example.com/ocp-release:4.19.3-multi
  pullSecret:
    name: one-pull
  platform:
    type: None
  services:
  - {service: APIServer, servicePublishingStrategy: {type: LoadBalancer}}
  - {service: OAuthServer, servicePublishingStrategy: {type: Route}}
  - {service: Konnectivity, servicePublishingStrategy: {type: Route}}
  - {service: Ignition, servicePublishingStrategy: {type: Route}}
