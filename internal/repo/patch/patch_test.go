package patch

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"slipway.dev/slipway/internal/yaml/yamltext"
)

const doc = `{"l":[{"name":"a","n":1},{"name":"b/c","n":2},{"name":"d","n":2}],"m":{"labels":{"a.io/b":"x"},"name":"a","nil":null},"z":9007199254740993}`

func parse(t testing.TB, text string) any {
	t.Helper()
	value, err := yamltext.FromJSON([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func TestApply(t *testing.T) {
	for _, c := range []struct {
		op       Op
		old, new string
	}{
		{Op{Op: "replace", Path: "/m/name", Value: "007"}, `"name":"a","nil"`, `"name":"007","nil"`},
		{Op{Op: "add", Path: "/y", Value: int64(-9007199254740993)}, `"z"`, `"y":-9007199254740993,"z"`},
		{Op{Op: "add", Path: "/y", Value: nil}, `"z"`, `"y":null,"z"`},
		{Op{Op: "add", Path: "/", Value: "<&>"}, `{"l"`, `{"":"<&>","l"`},
		{Op{Op: "replace", Path: "/m/nil", Value: true}, `null`, `true`},
		{Op{Op: "remove", Path: "/m/nil"}, `,"nil":null`, ``},
		{Op{Op: "replace", Path: "/m/labels/a.io~1b", Value: "y"}, `"x"`, `"y"`},
		{Op{Op: "replace", Path: "/l/[name=b~1c]/n", Value: int64(7)}, `"n":2,"name":"b/c"`, `"n":7,"name":"b/c"`},
		{Op{Op: "remove", Path: "/l/[n=1]"}, `{"n":1,"name":"a"},`, ``},
		{Op{Op: "add", Path: "/l/-", Value: "e"}, `}],`, `},"e"],`},
		{Op{Op: "add", Path: "/l/3", Value: "e"}, `}],`, `},"e"],`},
		{Op{Op: "add", Path: "/l/[name=a]", Value: "e"}, `[{`, `["e",{`},
		{Op{Op: "copy", From: "/z", Path: "/l/[name=a]/n"}, `"n":1`, `"n":9007199254740993`},
		{Op{Op: "move", From: "/l/0", Path: "/l/1"}, `{"n":1,"name":"a"},{"n":2,"name":"b/c"}`, `{"n":2,"name":"b/c"},{"n":1,"name":"a"}`},
		{Op{Op: "move", From: "/z", Path: "/z"}, ``, ``},
		{Op{Op: "test", Path: "/m/nil", Value: nil}, ``, ``},
		{Op{Op: "test", Path: "/l/0/n", Value: parse(t, "1.0")}, ``, ``},
	} {
		before := parse(t, doc)
		text := string(yamltext.ToJSON(before))
		after, err := Apply(before, []Op{c.op}, 1e6)
		if err != nil {
			t.Errorf("%v: %v", c.op, err)
		} else if got, want := string(yamltext.ToJSON(after)), strings.Replace(text, c.old, c.new, 1); got != want {
			t.Errorf("%v gives\n%s, want\n%s", c.op, got, want)
		}
		if string(yamltext.ToJSON(before)) != text {
			t.Errorf("%v changed its input", c.op)
		}
	}
}

func TestApplyRefuses(t *testing.T) {
	for _, c := range []struct {
		op            Op
		message, hint string
	}{
		{Op{Op: "replace", Path: "m/name"}, "no leading /", "write /m/name"},
		{Op{Op: "replace", Path: "/m/nime"}, `/m has no key "nime"`, `did you mean "name"?`},
		{Op{Op: "replace", Path: "/m/other"}, `no key "other"`, "only add"},
		{Op{Op: "add", Path: "/m/labels/x.io/y"}, `no key "x.io"`, "/m/labels/x.io~1y"},
		{Op{Op: "add", Path: "/spec/replicas"}, `no key "spec"`, "add /spec first"},
		{Op{Op: "add", Path: "/m/nil/k"}, "/m/nil is null", ""},
		{Op{Op: "add", Path: "/m/a~b"}, "~0 or ~1", ""},
		{Op{Op: "remove", Path: "/l/-1"}, "no index", ""},
		{Op{Op: "remove", Path: "/l/01"}, "no index", ""},
		{Op{Op: "replace", Path: "/l/-"}, "no index", "- only appends"},
		{Op{Op: "replace", Path: "/l/3"}, "has 3 items", ""},
		{Op{Op: "add", Path: "/l/4"}, "has 3 items", ""},
		{Op{Op: "remove", Path: "/l/[name=e]"}, "no item with name=e", ""},
		{Op{Op: "remove", Path: "/l/[n=2]"}, "2 items with n=2", ""},
		{Op{Op: "add", Path: "/m/[name=a]"}, "no key", "this is a map"},
		{Op{Op: "test", Path: "/absent", Value: nil}, `no key "absent"`, ""},
		{Op{Op: "test", Path: "/l/0/n", Value: "1"}, "a number, not a string", ""},
		{Op{Op: "test", Path: "/z", Value: int64(9007199254740992)}, "differs", ""},
		{Op{Op: "copy", From: "/absent", Path: "/c"}, "from: ", ""},
		{Op{Op: "move", From: "/m", Path: "/m/labels/k"}, "into itself", ""},
		{Op{Op: "remove", Path: ""}, "whole document", ""},
	} {
		_, err := Apply(parse(t, doc), []Op{c.op}, 1e6)
		if err == nil || !strings.Contains(err.Message, c.message) || !strings.Contains(err.Hint, c.hint) {
			t.Errorf("%v gives %#v, want %q and the hint %q", c.op, err, c.message, c.hint)
		}
	}
}

func TestCopyBomb(t *testing.T) {
	ops := slices.Repeat([]Op{{Op: "copy", From: "/l", Path: "/l/-"}}, 100)
	if _, err := Apply(parse(t, doc), ops, 1e6); err == nil || !err.TooLarge {
		t.Errorf("got %v, want the limit", err)
	}
}

// An operation that applies has the same result as json-patch on the whole document, once each [key=value] is an index.
// One that does not, says why. Neither changes its input.
func FuzzPointer(f *testing.F) {
	for _, seed := range []string{"/l/[name=a]/n", "/l/[name=b~1c]", "/l/[n=1]", "/l/-", "/l/3", "/m/labels/a.io~1b", "/m/nil", "", "/l/[=]", "/l/99999999999999999999"} {
		f.Add(seed, "/l/0")
		f.Add("/m/new", seed)
	}
	// The items that a [key=value] can pick in doc.
	plain := strings.NewReplacer("/l/[name=a]", "/l/0", "/l/[n=1]", "/l/0", "/l/[name=b~1c]", "/l/1", "/l/[name=d]", "/l/2")
	f.Fuzz(func(t *testing.T, path, from string) {
		for _, name := range Names() {
			before := parse(t, doc)
			after, err := Apply(before, []Op{{Op: name, Path: path, From: from, Value: "a"}}, 1e6)
			if !reflect.DeepEqual(before, parse(t, doc)) {
				t.Fatalf("%s %q from %q changed its input", name, path, from)
			}
			if err != nil && err.Message == "" {
				t.Fatalf("%s %q from %q fails with no message", name, path, from)
			}
			// json-patch takes no scalar for a document, and a move shifts the items before its path picks one.
			if err != nil || path == "" || !utf8.ValidString(path) || name == "move" && HasPicker(path) {
				continue
			}
			op := map[string]any{"op": name, "path": plain.Replace(path), "from": plain.Replace(from), "value": "a"}
			if want := byLibrary(t, op); !reflect.DeepEqual(after, want) {
				t.Fatalf("%s %q from %q gives %v, want %v", name, path, from, after, want)
			}
		}
	})
}

func byLibrary(t *testing.T, op map[string]any) any {
	t.Helper()
	decoded, err := jsonpatch.DecodePatch(yamltext.ToJSON([]any{op}))
	var out []byte
	if err == nil {
		out, err = decoded.Apply([]byte(doc))
	}
	if err != nil {
		t.Fatalf("%v applies, and json-patch refuses it: %v", op, err)
	}
	return parse(t, string(out))
}
