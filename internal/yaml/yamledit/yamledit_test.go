package yamledit

import (
	"reflect"
	"testing"

	"slipway.dev/slipway/internal/yaml/yamltext"
)

// editSome makes each kind of edit that a migration does, where the document has the keys for it.
func editSome(root *Node) {
	if root.Move([]string{"a", "b"}, []string{"moved", "b"}); root.At("x").IsMap() {
		root.At("x").ToList("name", "value")
	}
	if e := root.Entry("a", "e"); e != nil && e.Value.Text() != "" {
		e.SetText(e.Value.Text() + ": new")
	}
	if e := root.Entry("f", "0"); e != nil {
		root.At("f").Remove(e)
	}
	if e := root.Entry("s"); e != nil {
		e.Set(New(map[string]any{"list": []any{"no", int64(1)}}))
		root.Put(Field("", New("put")), "a", "p", "q")
	}
}

// Whatever the text, a file that is not edited stays byte for byte, and an edited one reads back as its value or is refused.
func FuzzEdit(f *testing.F) {
	for _, seed := range []string{
		"a:\n  b: 1 # c\n\n  # d\n  e: |+\n    x\n\nf:\n- - g\n-\n  h: &i {j: k}\n- *i\n", "--- # a\r\na: {b: [1,\r\n  2]} # c\r\n...\r\n", "a:\n    b: >-\n      c\n# d", "{\"a\": {\"b\": 1}}",
		"x: &x\n  c: d\na:\n  <<: *x\n  b: \"e\n    f\"\n", "? a\n: b\n", "a: !!map\n  b:\n", "\ufeff# a\n", "s: # c\n  t: &u 1 # d\na: {e: 'v', w: *u}\nf: [1, 2]\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, fault := Parse([]byte(text))
		if fault != nil {
			return
		}
		if same, err := file.Bytes(); err != nil || string(same) != text {
			t.Fatalf("untouched, it gives %q, %v", same, err)
		}
		if len(file.Docs) != 1 || !file.Docs[0].Root.IsMap() {
			return
		}
		root := file.Docs[0].Root
		editSome(root)
		edited, err := file.Bytes()
		if err != nil || !file.Docs[0].Changed() {
			return
		}
		parsed, fault := yamltext.Parse(yamltext.Normalize(edited), 1<<30)
		if fault != nil || len(parsed.Docs) != 1 {
			t.Fatalf("edited, it gives %q: %v", edited, fault)
		}
		if got, _ := yamltext.Value(parsed.Docs[0]); !reflect.DeepEqual(yamltext.ToJSON(got), yamltext.ToJSON(root.Value())) {
			t.Fatalf("%q holds %v, and not %v", edited, got, root.Value())
		}
	})
}
