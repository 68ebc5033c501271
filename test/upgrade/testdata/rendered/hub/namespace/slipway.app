name: "hub-namespace"
labels: {}
