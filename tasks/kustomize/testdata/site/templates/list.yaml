apiVersion: v1
kind: List
items:
{{- range .Values.zones }}
- apiVersion: example.com/v1
  kind: Zone
  metadata: {name: {{ $.Release.Name }}-{{ . }}}
  spec: {since: "2020-01-02", big: 12345678901, empty: null}
{{- end }}
