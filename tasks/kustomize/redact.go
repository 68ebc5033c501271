package kustomize

import (
	"cmp"
	"encoding/base64"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"slipway.dev/slipway/internal/yaml/yamltext"
)

// dumps are the ways in which kustomize's errors quote content, each with what is left of it.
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

var word = regexp.MustCompile(`[\pL\pN+/=_.-]{8,}`)

// redact cuts content out of a message of kustomize's, which can quote whole Secrets. First go the forms that it
// is known to quote in. Then goes whatever is left of any value that the source shows to be secret.
func (s *survey) redact(message string) string {
	message = strings.ReplaceAll(strings.ReplaceAll(message, mount+"/", ""), mount, ".")
	for _, dump := range dumps {
		message = dump.pattern.ReplaceAllString(message, dump.with)
	}
	var parts []string
	for _, secret := range s.secrets() {
		parts = append(append(parts, strings.TrimSpace(secret)), word.FindAllString(secret, -1)...)
	}
	slices.SortFunc(parts, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, part := range parts {
		const shortest = 4 // less would only garble the message
		if len(part) >= shortest {
			message = strings.ReplaceAll(message, part, "…")
		}
	}
	return strings.TrimSpace(message)
}

// secrets returns the values in the source that may end up in a Secret, plain and in base64.
func (s *survey) secrets() []string {
	secrets := slices.Clone(s.secretTexts)
	for _, p := range s.pieces {
		for _, doc := range yamltext.Objects(p.docs) {
			for _, holder := range secretNodes(doc, p.role) {
				secrets = appendValues(secrets, holder)
			}
		}
	}
	for _, secret := range secrets {
		if _, value, literal := strings.Cut(secret, "="); literal {
			secrets = append(secrets, value, base64.StdEncoding.EncodeToString([]byte(value)))
		}
		if decoded, err := base64.StdEncoding.DecodeString(secret); err == nil {
			secrets = append(secrets, string(decoded))
		}
	}
	return secrets
}

func secretNodes(doc *yaml.Node, as role) []*yaml.Node {
	nodes := []*yaml.Node{yamltext.At(doc, "stringData"), yamltext.At(doc, "literals")}
	if as == asPatch || yamltext.StringAt(doc, "kind") == "Secret" {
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
	if n = yamltext.Deref(n); n != nil && n.Kind == yaml.ScalarNode {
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
