package yamltext

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// Error is an error in the text. It never quotes a value, which might be a secret.
type Error struct {
	Line    int // 0 where it is not known
	Message string
	Hint    string
	// Syntax is set if the text is not YAML.
	Syntax bool
	// TooLarge is set if the text is valid, but over the limit once its aliases are expanded.
	TooLarge bool
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Message
	}
	return fmt.Sprintf("line %d: %s", e.Line, e.Message)
}

// Text is a parsed file.
type Text struct {
	// Docs are the top nodes of the documents that are not empty.
	Docs []*yaml.Node
	// Size is about how many bytes the documents take with their aliases expanded.
	Size int64
}

// Parse reads normalized text. The result is safe to walk: it has no alias cycle, and expands to at most limit bytes.
func Parse(data []byte, limit int64) (Text, *Error) {
	var text Text
	sizer := sizer{}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	for {
		var doc yaml.Node
		if err := decoder.Decode(&doc); errors.Is(err, io.EOF) {
			return text, nil
		} else if err != nil {
			return Text{}, syntaxError(data, err)
		}
		top := doc.Content[0]
		if top.Kind == yaml.ScalarNode && top.Tag == "!!null" {
			continue
		}
		size, err := sizer.size(top)
		if err != nil {
			return Text{}, err
		}
		text.Size += size
		if text.Size > limit {
			return Text{}, &Error{Line: top.Line, TooLarge: true,
				Message: fmt.Sprintf("the YAML is over %d MB with its aliases expanded", limit/1e6)}
		}
		top.HeadComment = joinComments(doc.HeadComment, top.HeadComment)
		top.FootComment = joinComments(top.FootComment, doc.FootComment)
		text.Docs = append(text.Docs, top)
	}
}

func joinComments(a, b string) string { return strings.Trim(a+"\n"+b, "\n") }

// sizer remembers the extent of each anchored node, so that a bomb is measured in time linear in its text.
type sizer map[*yaml.Node]extent

// extent is what a node takes in block style.
type extent struct{ bytes, lines, indentation int64 }

const (
	measuring = -1
	// nodeCost is the punctuation that any node takes at the least.
	nodeCost = 2
	hugeSize = math.MaxInt64 / 8
)

// size counts indentation only where there are anchors: it is most of what a bomb of small values expands to.
func (s sizer) size(n *yaml.Node) (int64, *Error) {
	e, err := s.measure(n)
	if len(s) == 0 {
		return e.bytes, err
	}
	return e.bytes + e.indentation, err
}

func (s sizer) measure(n *yaml.Node) (extent, *Error) {
	if n.Kind == yaml.AliasNode {
		if s[n.Alias].bytes == measuring {
			return extent{}, &Error{Line: n.Line, Message: "an alias refers to the node that holds it"}
		}
		return s[n.Alias], nil
	}
	if n.Anchor != "" {
		s[n] = extent{bytes: measuring}
	}
	total := extent{bytes: int64(len(n.Value) + nodeCost)}
	for i, child := range n.Content {
		e, err := s.measure(child)
		if err != nil {
			return extent{}, err
		}
		// A scalar is on the line of its key. A list under a key is not indented, nor is what `<<` merges in.
		switch kind := Deref(child).Kind; {
		case n.Kind == yaml.MappingNode && i%2 == 0:
		case n.Kind == yaml.MappingNode && kind == yaml.ScalarNode:
			e.lines = 0
		case kind == yaml.ScalarNode:
		case n.Kind == yaml.SequenceNode || kind == yaml.MappingNode && !isMerge(n.Content[i-1]):
			e.indentation += 2 * e.lines
		}
		total = extent{min(total.bytes+e.bytes, hugeSize), min(total.lines+e.lines, hugeSize),
			min(total.indentation+e.indentation, hugeSize)}
	}
	total.lines = max(total.lines, 1)
	if n.Anchor != "" {
		s[n] = total
	}
	return total, nil
}

var (
	errorLine     = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
	laterVersion  = regexp.MustCompile(`(?m)^%YAML +1\.[2-9]`)
	codeFence     = regexp.MustCompile("(?m)^```")
	unknownAnchor = regexp.MustCompile(`^unknown anchor '(.*)' referenced`)
)

func syntaxError(data []byte, err error) *Error {
	e := &Error{Syntax: true, Message: errorLine.ReplaceAllString(err.Error(), "")}
	if m := errorLine.FindStringSubmatch(err.Error()); m != nil {
		e.Line, _ = strconv.Atoi(m[1])
	}
	if m := unknownAnchor.FindStringSubmatch(e.Message); m != nil {
		// An unquoted password that starts with * ends up here.
		e.Line = lineAt(data, bytes.Index(data, []byte("*"+m[1])))
		e.Message, e.Hint = "an alias names no anchor", "quote a value that starts with *"
	}
	if at := bytes.IndexFunc(data, unprintable); at >= 0 {
		e.Line, e.Message, e.Hint = lineAt(data, at), "the text is not UTF-8, or holds a control character", "save the file as UTF-8"
	} else if m := laterVersion.FindIndex(data); m != nil {
		e.Line, e.Message, e.Hint = lineAt(data, m[0]), "the directive "+string(data[m[0]:m[1]])+" is not supported", "remove the line"
	} else if m := codeFence.FindIndex(data); m != nil {
		e.Line, e.Message, e.Hint = lineAt(data, m[0]), "the text has a Markdown code fence", "remove the lines that start with ```"
	} else if line := tabNear(data, e.Line); line > 0 {
		e.Line, e.Message, e.Hint = line, "a tab is used for indentation", "indent with spaces"
	}
	e.Message = "invalid YAML: " + e.Message
	return e
}

func unprintable(r rune) bool {
	return r == utf8.RuneError || r == 0x7F || r < ' ' && r != '\n' && r != '\t' && r != '\r'
}

// tabNear finds tab indentation on a line or the next: the parser may blame the line before.
func tabNear(data []byte, line int) int {
	number := 0
	for text := range bytes.Lines(data) {
		number++
		if number > line+1 {
			break
		}
		if number >= line && bytes.HasPrefix(bytes.TrimLeft(text, " -"), []byte("\t")) {
			return number
		}
	}
	return 0
}

func lineAt(data []byte, offset int) int {
	if offset < 0 {
		return 0
	}
	return 1 + bytes.Count(data[:offset], []byte("\n"))
}
