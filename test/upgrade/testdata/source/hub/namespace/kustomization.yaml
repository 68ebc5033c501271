resources:
- objects.yaml
