package yamltext

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// blockWriter writes what Encode would, for a value whose scalars each take one line. The encoder keeps every event of a
// document in memory, which costs a fifteenth of a first publish. Its methods report whether the value is such a one.
type blockWriter struct{ out []byte }

func (w *blockWriter) indent(n int) {
	for range n {
		w.out = append(w.out, ' ')
	}
}

// mapping writes its first key where the line stands.
func (w *blockWriter) mapping(m map[string]any, indent int) bool {
	const longestKey = 100 // the encoder marks a long one with ?
	for i, key := range slices.Sorted(maps.Keys(m)) {
		if i > 0 {
			w.indent(indent)
		}
		if len(key) > longestKey || !isWord(key) {
			return false
		}
		w.out = append(append(w.out, key...), ':')
		inner := indent + 2
		if _, isList := m[key].([]any); isList {
			inner = indent
		}
		if hasItems(m[key]) {
			w.out = append(w.out, '\n')
			w.indent(inner)
		} else {
			w.out = append(w.out, ' ')
		}
		if !w.value(m[key], inner) {
			return false
		}
	}
	return true
}

func (w *blockWriter) sequence(list []any, indent int) bool {
	for i, item := range list {
		if i > 0 {
			w.indent(indent)
		}
		w.out = append(w.out, "- "...)
		if !w.value(item, indent+2) {
			return false
		}
	}
	return true
}

func (w *blockWriter) value(value any, indent int) bool {
	switch v := value.(type) {
	case map[string]any:
		if len(v) > 0 {
			return w.mapping(v, indent)
		}
	case []any:
		if len(v) > 0 {
			return w.sequence(v, indent)
		}
	case int64:
		w.out = append(strconv.AppendInt(w.out, v, 10), '\n')
		return true
	case string:
		if isWord(v) {
			w.out = append(append(w.out, v...), '\n')
			return true
		}
		if strings.ContainsFunc(v, func(r rune) bool { return r < ' ' || r > '~' }) {
			return false
		}
	}
	w.out = append(w.out, Encode(NodeOf(value))...)
	return true
}

func hasItems(value any) bool {
	m, _ := value.(map[string]any)
	list, _ := value.([]any)
	return len(m)+len(list) > 0
}

// isWord reports whether a string surely needs no quotes.
func isWord(s string) bool {
	for i := range len(s) {
		c := s[i]
		letter := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
		if !letter && (i == 0 || (c < '0' || c > '9') && strings.IndexByte("-./=,_", c) < 0) {
			return false
		}
	}
	is := func(word string) bool { return strings.EqualFold(s, word) }
	return s != "" && (len(s) > len("false") || !needsQuotes(s) && !is("true") && !is("false") && !is("null"))
}
