package yamledit

import (
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// reader assigns the document's lines to the entries of its block maps and lists.
type reader struct {
	lines []string
	doc   *Doc
	// starts are the entries in the order written, each with its line and where its key or dash ends.
	starts []start
	seen   struct{ nested, list bool }
}

type start struct {
	entry     *Entry
	line, end int
}

func isBlock(y *yaml.Node) bool {
	return (y.Kind == yaml.MappingNode || y.Kind == yaml.SequenceNode) && y.Style&yaml.FlowStyle == 0
}

func (r *reader) read(y *yaml.Node) bool {
	top := r.doc.top
	if !isBlock(y) {
		r.starts = []start{{top, y.Line - 1, 0}}
		top.inline(y, y)
	} else if !r.block(top, y) {
		return false
	}
	if r.starts[0].line >= len(r.lines) {
		return false
	}
	r.starts[0].entry.lead = r.lines[:r.starts[0].line]
	for i, s := range r.starts {
		next := start{entry: &Entry{}, line: len(r.lines)}
		if i+1 < len(r.starts) {
			next = r.starts[i+1]
		}
		if next.line < s.line || s.end > len(r.lines[s.line]) {
			return false
		} else if next.line > s.line { // else it is a dash with a key after it
			r.share(s, next)
		}
		if i+1 == len(r.starts) && s.entry != top {
			top.foot = next.entry.lead
		} else if i+1 == len(r.starts) {
			top.foot = append(top.foot, next.entry.lead...)
		}
	}
	return true
}

// share divides the lines between two entries among them.
func (r *reader) share(s, next start) {
	e, own := s.entry, next.line
	for own > s.line+1 && r.isFiller(e, s.line, own-1) {
		own--
	}
	e.rest, e.restOf = append([]string{r.lines[s.line][s.end:]}, r.lines[s.line+1:own]...), e.Value
	if e.Value.block {
		for _, line := range e.rest {
			if at := strings.Index(line, "#"); at >= 0 {
				e.comments = append(e.comments, line[at:])
			}
		}
	}
	// A comment that is indented further than the next entry is about what came before it.
	lead := own
	for i := own; i < next.line && !e.Value.block; i++ {
		if line := r.lines[i]; strings.TrimSpace(line) != "" && indentOf(line) > next.entry.col {
			lead = i + 1
		}
	}
	e.foot, next.entry.lead = r.lines[own:lead], r.lines[lead:next.line]
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// isFiller reports whether a line after an entry's first is blank or a comment, and not part of a block scalar.
func (r *reader) isFiller(e *Entry, first, number int) bool {
	line, y := r.lines[number], e.Value.written
	trimmed := strings.TrimSpace(line)
	if y.Kind != yaml.ScalarNode || y.Style&(yaml.LiteralStyle|yaml.FoldedStyle) == 0 || e.Value.anchor != nil {
		return trimmed == "" || trimmed[0] == '#'
	}
	if trimmed == "" {
		return line == "" && !strings.HasSuffix(y.Value, "\n\n")
	}
	content := slices.IndexFunc(r.lines[first+1:], func(line string) bool { return strings.TrimSpace(line) != "" })
	return trimmed[0] == '#' && (indentOf(line) < indentOf(r.lines[first+1+content]) || indentOf(line) <= e.col)
}

var keyPattern = regexp.MustCompile(`^("(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|[^\s"'?&*!\[{#].*?)\s*:(?:\s|$)`)

func (r *reader) block(owner *Entry, y *yaml.Node) bool {
	n := owner.Value
	n.block = true
	for i, e := range n.entries {
		key, value := y.Content[i], y.Content[i]
		if y.Kind == yaml.MappingNode {
			key, value = y.Content[2*i], y.Content[2*i+1]
		}
		if key.Line > len(r.lines) || key.Column-1 > len(r.lines[key.Line-1]) ||
			y.Kind == yaml.MappingNode && !r.key(e, key) || y.Kind != yaml.MappingNode && !r.dash(e, value) {
			return false
		}
		n.offset = e.col - owner.col
		if owner.keyText != "" {
			r.learn(n)
		}
		if !isBlock(value) {
			e.inline(key, value)
		} else if !r.block(e, value) {
			return false
		}
	}
	return true
}

func (r *reader) key(e *Entry, key *yaml.Node) bool {
	match := keyPattern.FindStringSubmatch(r.lines[key.Line-1][key.Column-1:])
	if match != nil {
		e.col, e.keyText, e.keyWas = key.Column-1, match[1], e.Key
		r.starts = append(r.starts, start{e, key.Line - 1, e.col + len(e.keyText)})
	}
	return match != nil
}

// dash finds an item's dash, on its line or above, and reports whether there is one.
func (r *reader) dash(e *Entry, item *yaml.Node) bool {
	for line, text := item.Line-1, r.lines[item.Line-1][:item.Column-1]; ; text = r.lines[line] {
		text, _, _ = strings.Cut(text, "#")
		text = strings.TrimRight(text, " ")
		if strings.HasSuffix(text, "-") {
			e.col, e.Line = len(text)-1, line+1
			r.starts = append(r.starts, start{e, line, len(text)})
			return true
		}
		line--
		if text != "" || line < 0 {
			return false
		}
	}
}

// learn takes the document's style from the first map and the first list under a key.
func (r *reader) learn(n *Node) {
	if n.IsMap() && !r.seen.nested {
		r.doc.style.nested, r.seen.nested = n.offset, true
	} else if n.IsList() && !r.seen.list {
		r.doc.style.list, r.seen.list = n.offset, true
	}
}

// inline records the original value of a scalar or flow value, and its comments.
func (e *Entry) inline(key, value *yaml.Node) {
	e.Value.was = e.Value.json()
	if key != value && key.LineComment != "" {
		e.comments = append(e.comments, key.LineComment)
	}
	e.comments = append(e.comments, commentsIn(value, false)...)
}

// commentsIn returns the comments in and beside a node and, if around is set, those above and below it.
func commentsIn(y *yaml.Node, around bool) (all []string) {
	texts := []string{y.LineComment}
	if around {
		texts = append(texts, y.HeadComment, y.FootComment)
	}
	for _, child := range y.Content {
		all = append(all, commentsIn(child, true)...)
	}
	for line := range strings.Lines(strings.Join(texts, "\n")) {
		line = strings.TrimSpace(line)
		if line != "" {
			all = append(all, line)
		}
	}
	return all
}
