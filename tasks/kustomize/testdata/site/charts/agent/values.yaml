port: 80
exports:
  shared:
    imported: true
