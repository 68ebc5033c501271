package config

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"slices"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/labels"

	"slipway.dev/slipway/internal/yaml/yamltext"
)

// DigestFor returns a digest of the part of the configuration that applies to one folder, given the labels that selectors
// see of its clusters. Shared has what applies to every folder.
func (c *Config) DigestFor(hub bool, clusters []map[string]string) string {
	selects := func(s labels.Selector) bool {
		return slices.ContainsFunc(clusters, func(set map[string]string) bool { return s.Matches(labels.Set(set)) })
	}
	sum := sha256.New()
	fmt.Fprint(sum, hub)
	for _, customization := range c.Patches {
		if selects(customization.Selector) {
			sum.Write(customization.digest)
		}
	}
	if c.Registration != nil && selects(c.Registered) {
		sum.Write(yamltext.ToJSON(c.Registration))
	}
	return hex.EncodeToString(sum.Sum(nil)[:12])
}

// digest covers the document's file and lines too, since findings point at them.
func (d *document) digest() []byte {
	sum := sha256.New()
	fmt.Fprintf(sum, "%q", d.file)
	writeNode(sum, d.top)
	return sum.Sum(nil)
}

func writeNode(w io.Writer, n *yaml.Node) {
	n = yamltext.Deref(n)
	fmt.Fprintf(w, "%d %d %d %q %q %d\n", n.Kind, n.Line, n.Style, n.Tag, n.Value, len(n.Content))
	for _, child := range n.Content {
		writeNode(w, child)
	}
}
