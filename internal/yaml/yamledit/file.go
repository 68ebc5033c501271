// Package yamledit edits YAML and JSON files. Untouched documents keep their bytes, JSON stays JSON, Windows line
// endings are kept, and an edit that does not read back as the intended value is refused.
//
// A [File] is edited entry by entry. Untouched entries keep their text, and a moved entry keeps its comments and
// quoting; a YAML library would keep neither blank lines nor indentation. [ReplaceFirst] instead encodes a whole
// document again, so it also accepts the forms of YAML that a File can only read.
package yamledit

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/text/charset"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// File is a stream of documents.
type File struct {
	// Docs are the documents that are not empty.
	Docs []*Doc
	// gaps holds the text before each document, and then the text after the last.
	gaps []string
}

// Doc is one document.
type Doc struct {
	Root *Node

	// text, parsed and originalJSON are the document as it was read.
	text         string
	parsed       *yaml.Node
	originalJSON string
	// readOnly is set if the document is written in a form that cannot be edited.
	readOnly bool
	top      *Entry
	style    style
}

// style is how far a document indents nested maps, and the dashes of a list.
type style struct{ nested, list int }

var errUnsupported = errors.New("it is written in a form of YAML that slipway does not edit")

// Parse reads a file in UTF-8.
func Parse(data []byte) (*File, *yamltext.Error) {
	if _, err := yamltext.Parse(yamltext.Normalize(data), limit.OtherOutput); err != nil {
		return nil, err
	}
	f := &File{gaps: []string{""}}
	for _, s := range split(data) {
		text := string(data[s.start:s.end])
		if doc := parseDoc(text, s.linesBefore); doc != nil {
			f.Docs, f.gaps = append(f.Docs, doc), append(f.gaps, "")
		} else {
			f.gaps[len(f.gaps)-1] += text
		}
	}
	return f, nil
}

// section is a range of bytes that holds one document, or a line with only a document marker.
type section struct{ start, end, linesBefore int }

// marker matches a line that starts with a document marker. The group is set if content follows on the same line.
var marker = regexp.MustCompile(`^` + charset.BOM + `?(?:---|\.\.\.)(?:\s+([^\s#])?|$)`)

// split cuts a stream at its document markers. A document that starts on its marker's line includes the marker.
func split(data []byte) []section {
	var sections []section
	offset, number, afterMarker := 0, 0, false
	for line := range bytes.Lines(data) {
		match := marker.FindSubmatch(line)
		if number == 0 || match != nil || afterMarker {
			sections = append(sections, section{start: offset, linesBefore: number})
		}
		offset, number, afterMarker = offset+len(line), number+1, match != nil && match[1] == nil
		sections[len(sections)-1].end = offset
	}
	return sections
}

// parseDoc reads one document. It returns nil if the document is empty.
func parseDoc(text string, linesBefore int) *Doc {
	parsed, err := yamltext.Parse(yamltext.Normalize([]byte(text)), limit.OtherOutput)
	if err != nil || len(parsed.Docs) == 0 {
		return nil
	}
	d := &Doc{Root: fromYAML(parsed.Docs[0], map[*yaml.Node]*Node{}), text: text, parsed: parsed.Docs[0], style: style{2, 0}}
	d.originalJSON, d.top = d.Root.json(), &Entry{Value: d.Root}
	plain := strings.TrimSuffix(strings.ReplaceAll(string(charset.Decode([]byte(text))), "\r\n", "\n"), "\n")
	r := &reader{lines: strings.Split(plain, "\n"), doc: d}
	d.readOnly = len(parsed.Docs) > 1 || !utf8.ValidString(text) || !r.read(d.parsed) || strings.Join(d.lines(), "\n") != plain
	d.Root.renumber(linesBefore)
	return d
}

func (n *Node) renumber(by int) {
	for _, e := range n.entries {
		e.Line += by
		e.Value.renumber(by)
	}
}

// Changed reports whether the document's value differs from the one that was read.
func (d *Doc) Changed() bool { return d.Root.json() != d.originalJSON }

// Bytes returns the edited file. It fails unless each changed document reads back as its value, with all its comments.
func (f *File) Bytes() ([]byte, error) {
	var out bytes.Buffer
	for i, d := range f.Docs {
		text, err := d.print()
		if err != nil {
			return nil, err
		}
		out.WriteString(f.gaps[i])
		out.Write(text)
	}
	return append(out.Bytes(), f.gaps[len(f.Docs)]...), nil
}

func (d *Doc) print() ([]byte, error) {
	original := []byte(d.text)
	if !d.Changed() {
		return original, nil
	}
	if d.readOnly {
		return nil, errUnsupported
	}
	d.top.Value = d.Root
	text := []byte(strings.Join(d.lines(), "\n"))
	if old := yamltext.Normalize(original); json.Valid(old) {
		text = encodeJSON(d.Root.toYAML(false), bytes.TrimRight(old, "\n"))
	}
	value := d.Root.Value()
	if strings.HasSuffix(d.text, "\n") || !StartsWith(text, value) { // a block scalar that is now last needs its newline
		text = append(text, '\n')
	}
	if !StartsWith(text, value) {
		return nil, errUnsupported
	}
	for _, comment := range commentsIn(d.parsed, true) {
		if !bytes.Contains(text, []byte(comment)) {
			return nil, errors.New("a comment would be lost")
		}
	}
	if strings.HasPrefix(d.text, charset.BOM) {
		text = append([]byte(charset.BOM), text...)
	}
	return withLineEndingsOf(original, text), nil
}

// StartsWith reports whether a file is YAML whose first document equals value.
func StartsWith(file []byte, value any) bool {
	text, err := yamltext.Parse(yamltext.Normalize(file), limit.OtherOutput)
	if len(text.Docs) == 0 {
		return err == nil && value == nil
	}
	first, err := yamltext.Value(text.Docs[0])
	return err == nil && bytes.Equal(yamltext.ToJSON(first), yamltext.ToJSON(value))
}

func withLineEndingsOf(original, text []byte) []byte {
	if bytes.Contains(original, []byte("\r\n")) {
		return bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	return text
}
