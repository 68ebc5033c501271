package adopt

import (
	"slices"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/text/escape"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// kubectl returns a kubectl command line for one object.
func (c *checker) kubectl(verb string, id object.ID, args ...string) string {
	var namespace []string
	if id.Namespace != "" {
		namespace = []string{"-n", id.Namespace}
	}
	// The slash keeps a name from being taken for a flag.
	return c.Kubectl + " " + escape.Shell(slices.Concat(namespace, []string{verb, c.hub.plural(id.Kind) + "/" + id.Name}, args)...)
}

func (c *checker) patch(o object.Object, patch string) string {
	return c.kubectl("patch", o.ID(), "--type", "merge", "-p", patch)
}

func asJSON(value any) string { return string(yamltext.ToJSON(value)) }
