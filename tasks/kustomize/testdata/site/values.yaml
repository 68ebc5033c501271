global:
  region: north
tags:
  extras: false
agent:
  enabled: true
workers: 3
zones: [a, b]
motd: "Welcome to {{ .Release.Name }}"
labels:
  tier: edge
  owner: nobody
password: fixed
