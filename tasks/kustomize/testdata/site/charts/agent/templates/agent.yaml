apiVersion: v1
kind: Service
metadata:
  name: {{ include "lib.name" . }}
  labels:
    region: {{ .Values.global.region }}
spec:
  ports:
  - port: {{ .Values.port }}
