// Package argocd knows what Argo CD needs of the rendered branch: markers, guards, waves and the hydrator's metadata.
package argocd

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/run/fleet"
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

// Application returns the name and labels of a folder's Application. The name comes from the first
// cluster object and not from the path, so that moving a cluster's folder changes nothing on the hub.
func Application(path string, objects object.Set) (string, map[string]string) {
	clusters := providers.Clusters(objects)
	if len(clusters) == 0 {
		return nameFrom(strings.ReplaceAll(path, "/", "-")), nil
	}
	first := clusters[0]
	name := first.Name()
	if namespace := first.Namespace(); namespace != name && namespace != "" {
		name = namespace + "." + name
	}
	labels := providers.ClusterLabels(objects, first)
	maps.DeleteFunc(labels, func(key, value string) bool {
		// On an Application, Argo CD's tracking labels would make it another Application's child.
		// auto-detect is a request to the hub, and no value.
		return key == "app.kubernetes.io/instance" || value == "auto-detect" || key == "argocd.argoproj.io/instance" ||
			len(validation.IsQualifiedName(key)) > 0 || len(validation.IsValidLabelValue(value)) > 0
	})
	return nameFrom(name), labels
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// nameFrom makes a valid object name. A hash keeps apart the texts that would otherwise become the same.
func nameFrom(text string) string {
	if len(validation.IsDNS1123Subdomain(text)) == 0 {
		return text
	}
	name := notInName.ReplaceAllString(strings.ToLower(text), "-")
	return strings.TrimLeft(strings.Trim(name[:min(len(name), 50)], "-")+"-"+fleet.ShortHash([]byte(text)), "-")
}
