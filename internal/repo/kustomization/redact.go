package kustomization

import (
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"slipway.dev/slipway/internal/secret"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// dumps are the ways in which kustomize's errors quote content, each with its replacement.
var dumps = []struct {
	pattern *regexp.Regexp
	with    string
}{
	{regexp.MustCompile("(?s)`.*`"), "…"},
	{regexp.MustCompile(`(?s)\[patch: .*"\]`), "[patch: …]"},
	{regexp.MustCompile(`(?s)(invalid literal source|literal sources|file sources) .*?(, expected key=value|\]: |$)`), "$1 …$2"},
	{regexp.MustCompile(`(?s)".*" (is not a valid key name)`), "a line $1"},
	{regexp.MustCompile(`(?s)(map\[|&?\{|\[+\d+ \d+).*`), "…"},
	{regexp.MustCompile(`(errors:)\s+`), "$1 "},
	{regexp.MustCompile(`(?s)(: node contents:)?\n.*`), ""},
}

// Redact removes file content from an error message of kustomize, which can quote whole Secrets. It removes
// the known forms of quotation first, and then whatever is left of the secret values in the source.
func (w *Walk) Redact(message string) string {
	for _, dump := range dumps {
		message = dump.pattern.ReplaceAllString(message, dump.with)
	}
	return strings.TrimSpace(secret.ScrubParts(message, w.secrets()))
}

// secrets returns the values in the source that may end up in a Secret.
func (w *Walk) secrets() []string {
	secrets := slices.Clone(w.secretTexts)
	for _, s := range w.Sources {
		for _, doc := range yamltext.Objects(s.Docs) {
			for _, holder := range secretNodes(doc, s.Role) {
				secrets = appendValues(secrets, holder)
			}
		}
	}
	return secrets
}

func secretNodes(doc *yaml.Node, as Role) []*yaml.Node {
	nodes := []*yaml.Node{yamltext.At(doc, "stringData"), yamltext.At(doc, "literals")}
	if as == Patch || yamltext.StringAt(doc, "kind") == "Secret" {
		nodes = append(nodes, yamltext.At(doc, "data"))
	}
	for _, generator := range yamltext.Items(yamltext.At(doc, "secretGenerator")) {
		nodes = append(nodes, yamltext.At(generator, "literals"))
	}
	for _, op := range yamltext.Items(doc) {
		if path := yamltext.StringAt(op, "path"); strings.HasPrefix(path, "/data") || strings.HasPrefix(path, "/stringData") {
			nodes = append(nodes, yamltext.At(op, "value"))
		}
	}
	return nodes
}

func appendValues(values []string, n *yaml.Node) []string {
	n = yamltext.Deref(n)
	if n != nil && n.Kind == yaml.ScalarNode {
		return append(values, n.Value)
	}
	for _, item := range yamltext.Items(n) {
		values = appendValues(values, item)
	}
	for _, value := range yamltext.Fields(n) {
		values = appendValues(values, value)
	}
	return values
}
