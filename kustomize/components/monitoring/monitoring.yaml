apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: slipway
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: slipway-controller}
  endpoints:
  - port: metrics
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: slipway
spec:
  groups:
  - name: slipway
    rules:
    - alert: SlipwayClustersTroubled
      expr: sum by (phase) (slipway_clusters{phase=~"Failed|Blocked|Degraded|Unreachable|Missing"}) > 0
      for: 15m
      labels: {severity: warning}
      annotations: {summary: "{{ $value }} clusters are {{ $labels.phase }}. Run slipway status."}
    - alert: SlipwayClusterFailed
      expr: slipway_rollout_clusters{state="Failed"} > 0
      for: 5m
      labels: {severity: warning}
      annotations: {summary: "{{ $value }} clusters of ring {{ $labels.ring }} in the Fleet {{ $labels.fleet }} failed. Run slipway rollout."}
    - alert: SlipwayRolloutStopped
      expr: slipway_fleet_condition{condition="RolloutStopped"} == 1
      for: 5m
      labels: {severity: warning}
      annotations: {summary: "The rollout of the Fleet {{ $labels.fleet }} has stopped. Run slipway rollout."}
    - alert: SlipwayRolloutBlind
      expr: slipway_rollout_waiting{reason="StatusUnknown"} == 1
      for: 15m
      labels: {severity: warning}
      annotations: {summary: "Ring {{ $labels.ring }} of the Fleet {{ $labels.fleet }} waits for a status that cannot be read. Run slipway rollout."}
    - alert: SlipwayFleetStalled
      expr: slipway_fleet_condition{condition="Stalled"} == 1
      for: 10m
      labels: {severity: warning}
      annotations: {summary: "The Fleet {{ $labels.fleet }} needs a change to its source or its settings. Run slipway status."}
    - alert: SlipwayRolloutsSlow
      expr: sum(slipway_pools{state="RollingOut"}) > 0
      for: 6h
      labels: {severity: info}
      annotations: {summary: "Pools have been rolling out for six hours without a break."}
    - alert: SlipwayFleetNotReady
      expr: slipway_fleet_condition{condition="Ready"} == 0
      for: 30m
      labels: {severity: warning}
      annotations: {summary: "The Fleet {{ $labels.fleet }} has not published its source without errors."}
    - alert: SlipwayBlind
      expr: absent(slipway_clusters) or slipway_kind_unreadable == 1 or slipway_fleet_condition{condition="Authorized"} == 0
      for: 10m
      labels: {severity: warning}
      annotations: {summary: "The controller has no leader, or lacks permissions. Run slipway doctor."}
