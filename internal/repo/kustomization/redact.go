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
	{regexp.MustCompile(`(?s)(invalid utf8 bytes).*`), "$1: save the file as UTF-8"},
	{regexp.MustCompile(`(?s)(unknown field "\w*[:= ]).*`), `$1…"`},
	{regexp.MustCompile(`(errors:)\s+`), "$1 "},
	{regexp.MustCompile(`(?s)(: node contents:)?\n.*`), ""},
}

// Redact removes file content from an error message of kustomize, which can quote whole Secrets. It removes
// the known forms of quotation first, and then whatever is left of the secret values in the source.
func (w *Walk) Redact(message string) string {
	for _, dump := range dumps {
		message = dump.pattern.ReplaceAllString(message, dump.with)
	}
	secrets, names := w.secretsAndNames()
	return strings.TrimSpace(secret.ScrubParts(message, secrets, append(names, objectID.FindAllString(message, -1)...)))
}

// objectID matches how kustomize names an object, with the prefixes and suffixes that it has added: Kind.v1.group/name.namespace.
var objectID = regexp.MustCompile(`\b[A-Z]\w*\.(v\d\w*|\[noVer\])\.[\w.\[\]-]+/[a-z\d.-]+`)

// secretsAndNames returns the values in the source that may be secret, and the names of its files and objects.
func (w *Walk) secretsAndNames() (secrets, names []string) {
	secrets, names = slices.Clone(w.secretTexts), w.Inputs()
	for _, s := range w.Sources {
		for _, doc := range yamltext.Objects(s.Docs) {
			var own []string
			for _, holder := range secretNodes(doc, s.Role) {
				own = appendValues(own, holder)
			}
			value, _ := yamltext.Value(doc)
			hidden, shown := secret.Split(value)
			secrets = append(append(secrets, own...), hidden...)
			// A patch need not say that it is for a Secret, whose data may have a key called name.
			if m, _ := value.(map[string]any); m["kind"] == nil {
				shown = slices.DeleteFunc(shown, func(name string) bool { return slices.Contains(own, name) })
			}
			names = append(names, shown...)
		}
	}
	return secrets, names
}

func secretNodes(doc *yaml.Node, as Role) []*yaml.Node {
	nodes := []*yaml.Node{yamltext.At(doc, "stringData"), yamltext.At(doc, "literals")}
	if as == Patch || strings.EqualFold(yamltext.StringAt(doc, "kind"), "Secret") {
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
