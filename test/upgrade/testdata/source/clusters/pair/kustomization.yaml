resources:
- ../../parts/one
- ../../parts/two
