// Package patch applies JSON patches strictly by RFC 6902, with [key=value] to pick a list item.
//
// json-patch does the editing. Every path is first walked here, because the library lets through what the RFC
// forbids (no leading slash, negative indices, a test for null on a missing key) and says little when it fails.
package patch

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// Op is one operation.
type Op struct {
	Op    string
	Path  string
	From  string
	Value any
	// File and Line say where it is written.
	File string
	Line int
}

// Error says why an operation cannot apply. It quotes keys but no value, which might be a secret.
type Error struct {
	Op      Op
	Message string
	Hint    string
	// TooLarge is set if copies have grown the document past the limit.
	TooLarge bool
}

func (e *Error) Error() string { return fmt.Sprintf("%s %s: %s", e.Op.Op, e.Op.Path, e.Message) }

// Finding returns the error as a finding. target names what was being patched.
func (e *Error) Finding(target string) finding.Finding {
	rule := finding.PatchFailed
	if e.TooLarge {
		rule = finding.LimitExceeded
	}
	return finding.New(rule, "%s %s fails on %s: %s", e.Op.Op, e.Op.Path, target, e.Message).At(e.Op.File, e.Op.Line).WithHint("%s", e.Hint)
}

// Names are the operations of RFC 6902.
func Names() []string { return []string{"add", "remove", "replace", "move", "copy", "test"} }

// TakesValue reports whether the operation has a value.
func (op Op) TakesValue() bool { return op.Op == "add" || op.Op == "replace" || op.Op == "test" }

// TakesFrom reports whether the operation has a source.
func (op Op) TakesFrom() bool { return op.Op == "move" || op.Op == "copy" }

// Apply runs the operations in order and returns the result. It leaves doc as it is; the two share what did not change.
// Copies may add up to limit bytes.
func Apply(doc any, ops []Op, limit int64) (any, *Error) {
	copied := int64(0)
	for _, op := range ops {
		next, added, err := applyOne(doc, op)
		copied += added
		if err == nil && copied > limit {
			err = &Error{TooLarge: true, Message: fmt.Sprintf("the copies add more than %d MB", limit/1e6)}
		}
		if err != nil {
			err.Op = op
			if err.Hint == onlyAdd && op.Op != "replace" {
				err.Hint = ""
			}
			return nil, err
		}
		doc = next
	}
	return doc, nil
}

// applyOne returns the new document, and the number of bytes that a copy added.
func applyOne(doc any, op Op) (any, int64, *Error) {
	if op.TakesFrom() {
		return transfer(doc, op)
	}
	path, found, err := resolve(doc, op.Path, op.Op == "add")
	switch {
	case err != nil:
	case op.Op != "test":
		doc, err = edit(doc, path, op.Op, op.Value)
	case !reflect.DeepEqual(found, op.Value):
		err = &Error{Message: "the test failed: the value differs"}
		if is, want := yamltext.TypeName(found), yamltext.TypeName(op.Value); is != want {
			err.Message = fmt.Sprintf("the test failed: the value is %s, not %s", is, want)
		}
	}
	return doc, 0, err
}

// transfer does a copy as an add, and a move as a remove and then an add, which is how the RFC defines them.
func transfer(doc any, op Op) (any, int64, *Error) {
	from, value, err := resolve(doc, op.From, false)
	if err != nil {
		err.Message = "from: " + err.Message
		return nil, 0, err
	}
	added := int64(0)
	if op.Op == "copy" {
		added = int64(len(yamltext.ToJSON(value)))
	} else {
		if to, _, err := resolve(doc, op.Path, true); err == nil && len(to) >= len(from) && slices.Equal(to[:len(from)], from) {
			if len(to) == len(from) {
				return doc, 0, nil
			}
			return nil, 0, &Error{Message: "a value cannot move into itself"}
		}
		if doc, err = edit(doc, from, "remove", nil); err != nil {
			return nil, 0, err
		}
	}
	to, _, err := resolve(doc, op.Path, true)
	if err == nil {
		doc, err = edit(doc, to, "add", value)
	}
	return doc, added, err
}

// edit copies the containers along a resolved path, and has json-patch change the last one.
func edit(doc any, path []string, op string, value any) (any, *Error) {
	switch {
	case len(path) == 0 && op == "remove":
		return nil, &Error{Message: "the whole document cannot be removed"}
	case len(path) == 0:
		return object.Clone(value), nil
	case len(path) == 1:
		return editContainer(doc, path[0], op, value)
	}
	var err *Error
	if list, ok := doc.([]any); ok {
		i, _ := strconv.Atoi(path[0])
		list = slices.Clone(list)
		list[i], err = edit(list[i], path[1:], op, value)
		return list, err
	}
	m := maps.Clone(doc.(map[string]any))
	m[path[0]], err = edit(m[path[0]], path[1:], op, value)
	return m, err
}

// editContainer shows json-patch only the place that changes. It reads and writes all that it is given as JSON,
// which for a long list of operations on a large map would take minutes.
func editContainer(container any, step, op string, value any) (any, *Error) {
	if list, ok := container.([]any); ok {
		at, _ := strconv.Atoi(step)
		end := min(at+1, len(list))
		part, err := applyTo(list[at:end], "0", op, value)
		return slices.Replace(slices.Clone(list), at, end, part...), err
	}
	m, old := maps.Clone(container.(map[string]any)), map[string]any{}
	if held, found := m[step]; found {
		old[step] = held
	}
	part, err := applyTo(old, step, op, value)
	delete(m, step)
	maps.Copy(m, part)
	return m, err
}

func applyTo[T []any | map[string]any](container T, step, op string, value any) (T, *Error) {
	operation := map[string]any{"op": op, "path": object.Pointer(step), "value": value}
	decoded, err := jsonpatch.DecodePatch(yamltext.ToJSON([]any{operation}))
	var out []byte
	if err == nil {
		out, err = decoded.ApplyWithOptions(yamltext.ToJSON(container), &jsonpatch.ApplyOptions{})
	}
	if err == nil {
		value, err = yamltext.FromJSON(out)
	}
	if edited, ok := value.(T); ok && err == nil {
		return edited, nil
	}
	return nil, &Error{Message: "json-patch refuses the operation"}
}
