// Package slipway holds the manifests that install it, so that `slipway install` prints what kustomize/ gives.
package slipway

import (
	"embed"
	"io/fs"
)

//go:embed kustomize pipelines/*.yaml tasks/*.yaml tasks/*/*.yaml
var manifests embed.FS

// Manifests returns the files under their paths in the repository.
func Manifests() fs.FS { return manifests }
