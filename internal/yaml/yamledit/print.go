package yamledit

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"slipway.dev/slipway/internal/yaml/yamltext"
)

func (d *Doc) lines() []string {
	if !d.Root.isBlock() {
		lead, lines := d.style.inline(d.top, "", "", 0)
		return slices.Concat(d.top.lead, lead, lines, d.top.foot)
	}
	lead, lines := d.style.entries(d.Root, max(0, d.Root.offset))
	return slices.Concat(d.top.lead, lead, lines, d.top.foot)
}

func (n *Node) isBlock() bool {
	return (n.block || n.anchor != nil && n.written.Style&yaml.FlowStyle == 0) && len(n.Entries()) > 0 && !n.stillAlias()
}

// entries returns the lines of a block at a column. The leading comments are separate, because a dash may have to go on
// the first line.
func (s style) entries(n *Node, col int) (lead, lines []string) {
	for _, e := range n.entries {
		before, own := indented(e.lead, col-e.col), []string(nil)
		if !e.gone {
			var more []string
			more, own = s.entry(e, n.IsList(), col)
			before, own = append(before, more...), append(own, indented(e.foot, col-e.col)...)
		}
		if len(lines) == 0 {
			lead, lines = append(lead, before...), own
		} else {
			lines = slices.Concat(lines, before, own)
		}
	}
	return lead, lines
}

func (s style) entry(e *Entry, item bool, col int) (lead, lines []string) {
	head, separator := strings.Repeat(" ", col)+"-", " "
	if !item {
		head, separator = strings.Repeat(" ", col)+e.key(), ": "
	}
	n := e.Value
	if !n.isBlock() {
		return s.inline(e, head, separator, col)
	}
	if n.anchor != nil {
		n.unfold()
	}
	offset, asWritten := n.offset, e.restOf == n && n.was == ""
	if offset < 0 || offset == 0 && (item || n.IsMap()) {
		offset = map[bool]int{true: s.list, false: s.nested}[n.IsList()]
		if item {
			offset = 2
		}
	}
	innerLead, inner := s.entries(n, col+offset)
	switch {
	case asWritten:
		lines = slices.Concat([]string{head + e.rest[0]}, indented(e.rest[1:], col-e.col))
	case item && n.written.Anchor == "" && offset > 1:
		inner[0] = head + inner[0][len(head):]
		return slices.Concat(indented(e.comments, col), indented(innerLead, -offset)), inner
	default:
		lead, lines = e.withComment([]string{strings.TrimRight(head+separator+anchorText(n), " ")}, col)
	}
	return lead, slices.Concat(lines, innerLead, inner)
}

func anchorText(n *Node) string {
	if n.written.Anchor == "" {
		return ""
	}
	return "&" + n.written.Anchor
}

func (e *Entry) key() string {
	if e.keyText != "" && e.Key == e.keyWas {
		return e.keyText
	} else if e.Key == "<<" {
		return e.Key
	}
	return oneLine(yamltext.NodeOf(e.Key))
}

// inline writes a scalar, an alias, or a map or list in flow style.
func (s style) inline(e *Entry, head, separator string, col int) (lead, lines []string) {
	n := e.Value
	if e.restOf == n && n.was == n.json() && (n.anchor == nil || n.stillAlias()) && !n.holdsStaleAlias() {
		return nil, append([]string{head + e.rest[0]}, indented(e.rest[1:], col-e.col)...)
	}
	text := n.Text()
	if !n.stillAlias() && strings.Contains(strings.TrimRight(text, "\n"), "\n") ||
		n.written.Style&yaml.LiteralStyle != 0 && !n.stillAlias() {
		if header, ok := literalHeader(text); ok {
			lead, lines = e.withComment([]string{head + separator + strings.TrimLeft(anchorText(n)+" "+header, " ")}, col)
			return lead, append(lines, indented(strings.Split(strings.TrimSuffix(text, "\n"), "\n"), col+max(2, s.nested))...)
		}
	}
	lead, lines = e.withComment([]string{head + separator + oneLine(n.toYAML(true))}, col)
	for _, child := range n.entries { // what has come into a flow value cannot keep its comments there
		lead = append(lead, indented(child.allComments(), col)...)
	}
	return lead, lines
}

func (n *Node) holdsStaleAlias() bool {
	return slices.ContainsFunc(n.entries, func(e *Entry) bool {
		return e.Value.anchor != nil && !e.Value.stillAlias() || e.Value.holdsStaleAlias()
	})
}

// withComment puts the last of an entry's comments at the end of its new line, and any others above.
func (e *Entry) withComment(lines []string, col int) (lead, all []string) {
	if n := len(e.comments); n > 0 {
		gap := " "
		if len(e.rest) == 1 && strings.HasSuffix(e.rest[0], e.comments[n-1]) {
			before := strings.TrimSuffix(e.rest[0], e.comments[n-1])
			gap = cmp.Or(before[len(strings.TrimRight(before, " ")):], gap)
		}
		lead, lines[0] = indented(e.comments[:n-1], col), lines[0]+gap+e.comments[n-1]
	}
	return lead, lines
}

// literalHeader reports whether text can be written as it is in a block, and under which header.
func literalHeader(text string) (string, bool) {
	ok := text != "" && !unicode.IsSpace(rune(text[0])) && !strings.HasSuffix(text, "\n\n") &&
		!strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && r != '\t' && !unicode.IsPrint(r) })
	if strings.HasSuffix(text, "\n") {
		return "|", ok
	}
	return "|-", ok
}

// oneLine writes a node in flow style.
func oneLine(y *yaml.Node) string {
	var flatten func(*yaml.Node)
	flatten = func(y *yaml.Node) {
		switch {
		case y.Kind != yaml.ScalarNode:
			y.Style = yaml.FlowStyle
		case y.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 || strings.Contains(y.Value, "\n"):
			y.Style = yaml.DoubleQuotedStyle
		case y.Tag == "!!null" && y.Value == "":
			y.Value = "null"
		}
		for _, child := range y.Content {
			flatten(child)
		}
	}
	flatten(y)
	return strings.TrimSuffix(string(yamltext.Encode(y)), "\n")
}
