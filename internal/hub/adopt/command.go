package adopt

import (
	"slices"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/text/escape"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// kubectl returns a command on one object.
func (s *survey) kubectl(verb string, id object.ID, args ...string) string {
	var namespace []string
	if id.Namespace != "" {
		namespace = []string{"-n", id.Namespace}
	}
	// The slash keeps a name from being taken for a flag.
	return s.Kubectl + " " + escape.Shell(slices.Concat(namespace, []string{verb, s.hub.plural(id.Kind) + "/" + id.Name}, args)...)
}

func (s *survey) patch(o object.Object, patch string) string {
	return s.kubectl("patch", o.ID(), "--type", "merge", "-p", patch)
}

func asJSON(value any) string { return string(yamltext.ToJSON(value)) }
