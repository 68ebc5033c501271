package yamledit

import (
	"bytes"
	"maps"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"slipway.dev/slipway/internal/yaml/yamltext"
)

// values returns what each document holds, or nil if one cannot be read.
func values(text []byte) (yamltext.Text, []any) {
	parsed, _ := yamltext.Parse(yamltext.Normalize(text), 1e5)
	var all []any
	for _, doc := range parsed.Docs {
		value, fault := yamltext.Value(doc)
		if fault != nil {
			return parsed, nil
		}
		all = append(all, value)
	}
	return parsed, all
}

func TestReplaceFirst(t *testing.T) {
	for _, c := range []struct {
		text  string
		value any
		want  string
	}{
		{"b: >-\n  c\n\n   d\na: 1\n", "x", "b: |-\n  c\n\n   d\na: x\n"},
		{"b: |\n\n  c\na: 1\n", "x", "b: \"\\nc\\n\"\na: x\n"},
		{"b: {c: , d}\na: 1\n", "x", "b: {c: null, d: null}\na: x\n"},
		{"a: # why\n- b\n", []any{}, "a: [] # why\n"},
		{"a: # why\n  b: c\n", map[string]any{}, "a: {} # why\n"},
		{"a: &a 1\n---\nb: *a\n", "x", ""}, // refused: the second document would lose its anchor
	} {
		parsed, docs := values([]byte(c.text))
		docs[0].(map[string]any)["a"] = c.value
		if got, fault := ReplaceFirst([]byte(c.text), parsed.Docs[0], docs[0]); string(got) != c.want || (fault != nil) != (c.want == "") {
			t.Errorf("%q becomes %q, %v, want %q", c.text, got, fault, c.want)
		}
	}
}

// Whatever the text, the first document reads back as its new value, and the others as they were, or the edit is refused.
func FuzzReplaceFirst(f *testing.F) {
	for _, seed := range []string{
		"# a\nb: 4.20 # c\nwaivers:\n- {rule: d} # e\n\n# f\n", "---\r\na: &a {b: [1,\r\n  2]}\r\nc: *a\r\n...\r\n---\r\nd: e\r\n", "{\n\t\"a\": [1.0, \"\\u00e9\"]\n}\n",
		"a: >-\n  b\n\n   c\nd: |+\n  e\n\n", "--- {a: b}\n--- # c\nd: 1\n", "x: &x {c: d}\na:\n  <<: *x\n  ? b\n", "%YAML 1.1\n---\nwaivers: # none\n", "\xff\xfea\x00:\x00 \x001\x00",
	} {
		f.Add(seed, "waivers", "[{rule: r, cluster: a/b}]")
		f.Add(seed, "a", `"two\n lines"`)
	}
	f.Fuzz(func(t *testing.T, text, key, value string) {
		parsed, want := values([]byte(text))
		_, field := values(append(append(yamltext.ToJSON(key), ": "...), value...))
		if len(want) == 0 || len(field) == 0 {
			return
		}
		first, isMap := want[0].(map[string]any)
		added, _ := field[0].(map[string]any)
		if !isMap {
			return
		}
		maps.Copy(first, added)
		edited, fault := ReplaceFirst([]byte(text), parsed.Docs[0], first)
		if _, got := values(edited); fault == nil && !bytes.Equal(yamltext.ToJSON(want), yamltext.ToJSON(got)) {
			t.Fatalf("%q becomes %q (-want +got):\n%s", text, edited, cmp.Diff(want, got))
		}
	})
}

func TestRewriteKeepsWhatDidNotChange(t *testing.T) {
	const before = `# head
version: 4.20 # mine
account: 012345678901
fips: yes
pools:
# first
- {name: a, size: 1}
- name: b
  size: 2 # why
empty: {}
`
	parsed, docs := values([]byte(before))
	value := docs[0].(map[string]any)
	pools := value["pools"].([]any)
	pools[1].(map[string]any)["size"] = int64(5)
	value["empty"], value["added"] = map[string]any{"k": "no"}, "4.20"
	want := strings.NewReplacer("size: 2", "size: 5", "empty: {}\n", "empty:\n  k: \"no\"\nadded: \"4.20\"\n").Replace(before)
	if diff := cmp.Diff(want, string(yamltext.Encode(Rewrite(parsed.Docs[0], value)))); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
