// Package argocd knows what Argo CD needs of the rendered branch: markers, guards, waves and the hydrator's metadata.
package argocd

import (
	"maps"
	"slices"

	"slipway.dev/slipway/internal/yaml/yamltext"
)

// MarkerFile is the file from which the ApplicationSet makes a folder's Application.
const MarkerFile = "slipway.app"

// Marker returns the marker's text. Every string is quoted: Argo CD reads YAML 1.1, in which a cluster named y is true.
func Marker(app string, labels map[string]string) []byte {
	out := append([]byte("name: "), yamltext.ToJSON(app)...)
	out = append(out, "\nlabels:"...)
	if len(labels) == 0 {
		out = append(out, " {}"...)
	}
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		out = slices.Concat(out, []byte("\n  "), yamltext.ToJSON(key), []byte(": "), yamltext.ToJSON(labels[key]))
	}
	return append(out, '\n')
}
