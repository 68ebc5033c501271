apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "lib.name" . }}
  namespace: {{ .Release.Namespace }}
  labels:
    {{- toYaml .Values.labels | nindent 4 }}
data:
  workers: {{ .Values.workers | quote }}
  constant: "3"
  motd: {{ tpl .Values.motd . }}
  values: {{ toJson .Values | quote }}
  release: {{ toJson .Release | quote }}
  chart: {{ .Chart.Name }}-{{ .Chart.Version }}-{{ .Chart.AppVersion }}
  kube: {{ .Capabilities.KubeVersion.Version }} {{ .Capabilities.KubeVersion.Minor }}
  apis: {{ .Capabilities.APIVersions | sortAlpha | join " " }}
  lookup: {{ lookup "v1" "Secret" "default" "x" | toJson | quote }}
  host: {{ getHostByName "localhost" | quote }}
  numbers: "{{ until 3 }} {{ seq 2 4 }} {{ untilStep 6 0 -2 }} {{ repeat 2 "ab" }}"
  {{- (.Files.Glob "files/*").AsConfig | nindent 2 }}
  config.yaml: |
    size: {{ .Values.workers }}
    name: fixed
---
# A document with nothing in it.
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "lib.name" . }}
  annotations:
data:
  password: {{ .Values.password | default (randAlphaNum 8) | b64enc }}
