apiVersion: v2
name: site
version: 1.2.3
appVersion: "4.5"
kubeVersion: ">=1.25.0-0"
dependencies:
- {name: agent, version: 1.x, condition: agent.enabled}
- {name: agent, version: 1.x, alias: spare, tags: [extras], import-values: [shared]}
- {name: lib, version: 1.x}
