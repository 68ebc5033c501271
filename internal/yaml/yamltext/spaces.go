package yamltext

import (
	"bytes"
	"regexp"

	"go.yaml.in/yaml/v3"
)

// oddSpace matches the spaces that come with text from a web page or a chat. To YAML they are letters.
const oddSpace = `[\x{A0}\x{2000}-\x{200B}\x{202F}\x{3000}]`

var (
	anyOddSpace = regexp.MustCompile(oddSpace)
	// inSyntax matches a line with one in its indentation, or after its key.
	inSyntax = regexp.MustCompile(`(?m)^[ -]*([\w./"'-]+: *)?` + oddSpace)
	// inValue matches a value that has one in place of the space around it, and inKey also one in place of `- ` or `: `.
	inValue = regexp.MustCompile(`^` + oddSpace + `|^\S*` + oddSpace + `(#|$)`)
	inKey   = regexp.MustCompile(inValue.String() + `|^(-|\S+:)` + oddSpace)
)

func oddSpaceError(line int) *Error {
	return &Error{
		Line: line, Syntax: true, Message: "invalid YAML: a non-breaking space, or another special one, is used as a space",
		Hint: "replace it with an ordinary space, or quote the value if it belongs there",
	}
}

// ParseSource is like Parse, for text that a person wrote. It also refuses a non-breaking space where YAML needs an ordinary
// one, which often parses, but to other keys than the text shows.
func ParseSource(data []byte, limit int64) (Text, *Error) {
	text, err := Parse(data, limit)
	if !bytes.ContainsFunc(data, func(r rune) bool { return r >= '\u00A0' }) || !anyOddSpace.Match(data) {
		return text, err
	}
	if err != nil && err.Syntax {
		if _, still := Parse(anyOddSpace.ReplaceAll(data, []byte(" ")), limit); still == nil {
			at := inSyntax.FindIndex(data)
			if at == nil {
				at = anyOddSpace.FindIndex(data)
			}
			return text, oddSpaceError(lineAt(data, at[0]))
		}
	}
	for _, doc := range text.Docs {
		if line := oddSpaceLine(doc, inKey); line > 0 {
			return Text{}, oddSpaceError(line)
		}
	}
	return text, err
}

// oddSpaceLine returns the line of the first unquoted scalar that misuses an odd space, or 0. misuse is the pattern for n.
func oddSpaceLine(n *yaml.Node, misuse *regexp.Regexp) int {
	if n.Kind == yaml.ScalarNode && n.Style == 0 && misuse.MatchString(n.Value) {
		return n.Line
	}
	for i, child := range n.Content {
		misuse = inKey
		if n.Kind == yaml.MappingNode && i%2 == 1 && child.Line == n.Content[i-1].Line {
			misuse = inValue
		}
		if line := oddSpaceLine(child, misuse); line > 0 {
			return line
		}
	}
	return 0
}
