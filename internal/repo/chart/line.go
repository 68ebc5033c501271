package chart

import (
	"strconv"

	"go.yaml.in/yaml/v3"

	"slipway.dev/slipway/internal/yaml/yamltext"
)

// TemplateLine returns the line of File that gives the key on a line of the output, or 0 if it is not known.
func (m *Manifest) TemplateLine(output int) int {
	for _, doc := range yamltext.Objects(m.Docs) {
		if field := fieldOnLine(doc, output); field != nil {
			_, line := m.inTemplate(doc, field)
			return line
		}
	}
	return 0
}

// fieldOnLine returns the path of the first key on a line, or nil.
func fieldOnLine(n *yaml.Node, line int) []string {
	for i, child := range n.Content {
		step := strconv.Itoa(i)
		if n.Kind == yaml.MappingNode {
			if step = n.Content[i-i%2].Value; i%2 == 0 && child.Line == line {
				return []string{step}
			}
		}
		if rest := fieldOnLine(child, line); rest != nil {
			return append([]string{step}, rest...)
		}
	}
	return nil
}
