package yamltext

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"
)

func read(t *testing.T, text string) any {
	t.Helper()
	parsed, err := Parse(Normalize([]byte(text)), 1e6)
	if err != nil || len(parsed.Docs) != 1 {
		t.Fatalf("%q gives %d documents, error %v", text, len(parsed.Docs), err)
	}
	value, err := Value(parsed.Docs[0])
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func TestValue(t *testing.T) {
	for text, want := range map[string]any{
		"9007199254740993":                  int64(9007199254740993),
		"-9223372036854775808":              int64(math.MinInt64),
		"18446744073709551615":              json.Number("18446744073709551615"),
		"3.0":                               int64(3),
		`"012345670123"`:                    "012345670123",
		"2024-01-02":                        "2024-01-02",
		`{"a": "\ud83d\ude00\\ud83d"}`:      map[string]any{"a": `😀\ud83d`},
		"---\n# none\n---\na: 1\n---\n":     map[string]any{"a": int64(1)},
		"[&a {x: 1, y: 2}, {y: 3, <<: *a}]": []any{map[string]any{"x": int64(1), "y": int64(2)}, map[string]any{"x": int64(1), "y": int64(3)}},
	} {
		if diff := cmp.Diff(want, read(t, text)); diff != "" {
			t.Errorf("%q (-want +got):\n%s", text, diff)
		}
	}
}

func TestParseFaults(t *testing.T) {
	var bomb strings.Builder
	bomb.WriteString("a0: &a0 [xxxxxxxx]\n")
	for i := 1; i < 90; i++ {
		fmt.Fprintf(&bomb, "a%d: &a%d [*a%d, *a%d]\n", i, i, i-1, i-1)
	}
	for text, want := range map[string]string{
		"a:\n  b: 1\n\tc: 2\n":   "line 3: invalid YAML: a tab is used for indentation",
		"a: 1\nb: \xe9t\xe9\n":   "line 2: invalid YAML: the text is not UTF-8, or holds a control character",
		"a: 1\nb: *hunter2\n":    "line 2: invalid YAML: an alias names no anchor",
		"a: 1\nb: &x\n  c: *x\n": "line 3: an alias refers to the node that holds it",
		"a: 1\nb: c: d\n":        "line 2: invalid YAML: mapping values are not allowed in this context",
		bomb.String():            "line 1: the YAML is over 1 MB with its aliases expanded",
	} {
		if _, err := Parse([]byte(text), 1e6); err == nil || err.Error() != want {
			t.Errorf("%.30q gives %v, want %s", text, err, want)
		}
	}
}

// An estimate that is too low lets a bomb through to kustomize, and one that is too high refuses a valid repo.
func TestSizeIsNearThatOfTheOutput(t *testing.T) {
	for _, level := range []string{"[*a, *a]", "{left: *a, right: *a}", "{items: [*a, {inner: *a}]}"} {
		lines := []string{"l0: &a0 [value]"}
		for i := range 10 {
			lines = append(lines, fmt.Sprintf("l%d: &a%d %s", i+1, i+1, strings.ReplaceAll(level, "*a", fmt.Sprint("*a", i))))
		}
		text := strings.Join(lines, "\n")
		parsed, _ := Parse([]byte(text), 1e6)
		if written := int64(len(Marshal(read(t, text)))); parsed.Size < written*3/4 || parsed.Size > written*5/4 {
			t.Errorf("%s: the size is %d, and the output has %d bytes", level, parsed.Size, written)
		}
	}
}

// Argo CD and kubectl read YAML 1.1, and we read 1.2: both have to get back every string.
func TestMarshalKeepsStrings(t *testing.T) {
	parts := []string{"y", "no", "On", "~", "null", "0", "1", "7", "9", ".", "e", "x", "o", "b", "_", "-", "+", ":", " ", "\n", "\t", "\r",
		"#", "'", `"`, "<<", "=", "é", "\u2028", "\u0085", "\uFEFF", "---", "2024-01-02", ".inf", "*", "&", "|", "{", "\x1b"}
	random := rand.New(rand.NewPCG(1, 1))
	for range 20000 {
		var s strings.Builder
		for range random.IntN(5) {
			s.WriteString(parts[random.IntN(len(parts))])
		}
		want := map[string]any{s.String(): []any{s.String(), map[string]any{"k": s.String()}}}
		text := Marshal(want)
		var old any
		if err := yaml.Unmarshal(text, &old); err != nil || !cmp.Equal(old, any(want)) || !cmp.Equal(read(t, string(text)), any(want)) {
			t.Fatalf("%q is written as\n%s\nand read back as %#v, error %v", s.String(), text, old, err)
		}
	}
}

func TestANonBreakingSpaceInTextIsKept(t *testing.T) {
	for _, text := range []string{"a: 10\u00a0GB", "a: Note:\u00a0this", "a: '\u00a0b'", "a: |\n  \u00a0b:\u00a0c\n", "# \u00a0\na: b"} {
		if _, err := ParseSource([]byte(text), 1e6); err != nil {
			t.Errorf("%q: %v", text, err)
		}
	}
}
