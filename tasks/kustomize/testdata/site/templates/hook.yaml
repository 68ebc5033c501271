apiVersion: batch/v1
kind: Job
metadata:
  name: {{ .Release.Name }}-setup
  annotations: {helm.sh/hook: pre-install}
spec:
  template:
    spec:
      containers:
      - name: first
        image: example.com/first
        ports:
        - name: setup
      - name: setup
        image: example.com/setup
        envFrom: [{configMapRef: {name: {{ include "lib.name" . }}}}]
