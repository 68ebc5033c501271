package yamledit

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// SetText changes a string, and keeps its quotes.
func (e *Entry) SetText(text string) {
	old := e.Value.written
	if e.Value.Text() == text && old.ShortTag() == "!!str" {
		return
	}
	e.Value = New(text)
	if style := old.Style & (yaml.SingleQuotedStyle | yaml.DoubleQuotedStyle); style != 0 && !strings.Contains(text, "\n") {
		e.Value.written.Style = style
	} else if old.Style&yaml.LiteralStyle != 0 {
		e.Value.written.Style = yaml.LiteralStyle
	}
}

// Set replaces the entry's value. Comments inside the old value move above the entry.
func (e *Entry) Set(value *Node) {
	for _, inner := range e.Value.entries {
		e.lead = append(slices.Clone(e.lead), indented(inner.allComments(), e.col)...)
	}
	e.Value.forgetAnchors()
	e.Value = value
}

// Replace replaces one of n's entries.
func (n *Node) Replace(old, replacement *Entry) {
	n.entries[slices.Index(n.entries, old)] = replacement
}

// Append adds entries at the end.
func (n *Node) Append(entries ...*Entry) { n.entries = append(n.entries, entries...) }

// InsertAfter inserts entries after e, or at the start if e is nil.
func (n *Node) InsertAfter(e *Entry, entries ...*Entry) {
	n.entries = slices.Insert(n.entries, slices.Index(n.entries, e)+1, entries...)
}

// Remove removes one of n's entries, and keeps its comments.
func (n *Node) Remove(e *Entry) {
	e.lead, e.col, e.gone = e.allComments(), 0, true
	e.foot = nil
	e.Value.forgetAnchors()
}

func (n *Node) forgetAnchors() {
	if n.written.Anchor != "" {
		n.written = new(*n.written)
		n.written.Anchor = ""
	}
	for _, e := range n.entries {
		e.Value.forgetAnchors()
	}
}

// allComments returns the comments on and in an entry, without indentation.
func (e *Entry) allComments() (all []string) {
	add := func(lines []string) {
		for _, line := range lines {
			line = strings.TrimSpace(line)
			if line != "" {
				all = append(all, line)
			}
		}
	}
	add(e.lead)
	if e.gone {
		return all
	}
	add(e.comments)
	for _, child := range e.Value.entries {
		add(child.allComments())
	}
	add(e.foot)
	return all
}

// Move moves the field at one path of a map to another, and returns it. Maps on the way to it are made where the field
// was, and those that it leaves empty are removed. It returns nil if there is no such field, or no room for it.
func (n *Node) Move(from, to []string) *Entry {
	e := n.Entry(from...)
	if e == nil || slices.Equal(from, to) {
		return e
	}
	if from[0] == to[0] && len(from) > 1 && len(to) > 1 {
		return n.At(from[0]).Move(from[1:], to[1:])
	}
	top, holder := n.Entry(from[0]), n.At(from[:len(from)-1]...)
	place := &Entry{gone: true, Value: New(nil)}
	n.entries = slices.Insert(n.entries, slices.Index(n.entries, top), place)
	at := slices.Index(holder.entries, e)
	holder.entries = slices.Delete(holder.entries, at, at+1)
	if !n.put(e, to, place) {
		holder.entries = slices.Insert(holder.entries, at, e)
		return nil
	}
	for path := from[:len(from)-1]; len(path) > 0 && len(n.At(path...).Entries()) == 0; path = path[:len(path)-1] {
		emptied, parent := n.Entry(path...), n.At(path[:len(path)-1]...)
		e.lead = append(indented(emptied.allComments(), e.col), e.lead...)
		parent.entries = slices.DeleteFunc(parent.entries, func(other *Entry) bool { return other == emptied })
	}
	return e
}

// Put adds a field at a path. It returns false if the field exists, or a parent is not a map.
func (n *Node) Put(e *Entry, path ...string) bool { return n.put(e, path, nil) }

func (n *Node) put(e *Entry, path []string, after *Entry) bool {
	existing := n.Entry(path[0])
	switch {
	case !n.IsMap() || existing != nil && len(path) == 1:
		return false
	case e.restOf != nil && !n.block: // block text may be invalid in flow style, so the map becomes a block
		n.block = true
		return n.put(e, path, after)
	case existing != nil:
		if existing.Value.Value() == nil && len(existing.Value.entries) == 0 {
			existing.Value = New(map[string]any{})
		}
		return existing.Value.put(e, path[1:], nil)
	case len(path) > 1:
		inner := New(map[string]any{})
		inner.put(e, path[1:], nil)
		// A leading blank line goes above the new parent, not between it and its first key.
		outer := Field("", inner)
		for first := inner.entries[0]; len(first.lead) > 0 && strings.TrimSpace(first.lead[0]) == ""; first.lead = first.lead[1:] {
			outer.lead = append(outer.lead, "")
		}
		e = outer
	}
	e.Key = path[0]
	if len(n.Entries()) == 0 {
		n.block = true // {} is only how an empty map has to be written
	}
	if after != nil {
		n.InsertAfter(after, e)
	} else {
		n.Append(e)
	}
	return true
}

// ToList turns a map into a list, sorted by key, of maps that have each key under one name and its value under another.
func (n *Node) ToList(keyName, valueName string) {
	fields := n.Entries()
	slices.SortFunc(fields, func(a, b *Entry) int { return strings.Compare(a.Key, b.Key) })
	n.kind, n.offset, n.entries = yaml.SequenceNode, -1, slices.DeleteFunc(n.entries, func(e *Entry) bool { return !e.gone })
	for _, field := range fields {
		item := &Entry{Value: New(map[string]any{keyName: field.Key}), Line: field.Line, lead: field.lead, col: field.col}
		field.Key, field.lead = valueName, nil
		item.Value.Append(field)
		n.Append(item)
	}
}

func indented(lines []string, by int) []string {
	out := make([]string, len(lines))
	for i, line := range lines {
		spaces := len(line) - len(strings.TrimLeft(line, " "))
		out[i] = line[min(spaces, max(0, -by)):]
		if line != "" {
			out[i] = strings.Repeat(" ", max(0, by)) + out[i]
		}
	}
	return out
}
