package patch

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/text/english"
	"slipway.dev/slipway/internal/text/suggest"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

var (
	badEscape = regexp.MustCompile(`~([^01]|$)`)
	index     = regexp.MustCompile(`^(0|[1-9][0-9]{0,8})$`)
	picker    = regexp.MustCompile(`(?s)^\[([^=]+)=(.*)\]$`)
)

// CheckPointer checks the syntax of a pointer.
func CheckPointer(pointer string) *Error {
	if pointer != "" && pointer[0] != '/' {
		return &Error{Message: "the path has no leading /", Hint: "write /" + pointer}
	}
	if badEscape.MatchString(pointer) {
		return &Error{Message: "the path has a ~ that is not ~0 or ~1", Hint: "write ~ as ~0 and / as ~1"}
	}
	return nil
}

// HasPicker reports whether a pointer has a [key=value] step.
func HasPicker(pointer string) bool {
	return slices.ContainsFunc(strings.Split(pointer, "/"), picker.MatchString)
}

// Get returns the value at a pointer.
func Get(doc any, pointer string) (any, *Error) {
	_, value, err := resolve(doc, pointer, false)
	return value, err
}

// Concrete returns a pointer with each [key=value] made an index, and a final - the last one, as they stand in doc.
func Concrete(doc any, pointer string) string {
	if parent, appends := strings.CutSuffix(pointer, "/-"); appends {
		value, _ := Get(doc, parent)
		if list, ok := value.([]any); ok {
			pointer = parent + "/" + strconv.Itoa(len(list)-1)
		}
	}
	if steps, _, err := resolve(doc, pointer, false); err == nil {
		return object.Pointer(steps...)
	}
	return pointer
}

// resolve returns a pointer's steps with each [key=value] made an index, and the value there.
// When adding, the last step need not exist.
func resolve(doc any, pointer string, adding bool) ([]string, any, *Error) {
	if err := CheckPointer(pointer); err != nil {
		return nil, nil, err
	}
	written := object.Steps(pointer)
	steps := slices.Clone(written)
	for i, step := range written {
		mayBeNew := adding && i == len(steps)-1
		switch container := doc.(type) {
		case map[string]any:
			var found bool
			doc, found = container[step]
			if !found && (!mayBeNew || picker.MatchString(step)) {
				return nil, nil, missingKey(container, written, i)
			}
		case []any:
			at, err := item(container, step, mayBeNew)
			if err != nil {
				err.Message = place(written[:i]) + " " + err.Message
				return nil, nil, err
			}
			doc, steps[i] = nil, strconv.Itoa(at)
			if at < len(container) {
				doc = container[at]
			}
		default:
			return nil, nil, &Error{Message: fmt.Sprintf("%s is %s, which has no %q", place(written[:i]), yamltext.TypeName(doc), step)}
		}
	}
	return steps, doc, nil
}

func place(steps []string) string {
	if len(steps) == 0 {
		return "the document"
	}
	return object.Pointer(steps...)
}

const onlyAdd = "only add makes a new key"

func missingKey(container map[string]any, steps []string, i int) *Error {
	err := &Error{Message: fmt.Sprintf("%s has no key %q", place(steps[:i]), steps[i])}
	rest, parent := strings.Join(steps[i:], "/"), object.Pointer(steps[:i]...)
	_, slashed := container[rest]
	inMetadata := i > 0 && (steps[i-1] == "labels" || steps[i-1] == "annotations")
	switch near := suggest.DidYouMean(steps[i], maps.Keys(container)); {
	case i < len(steps)-1 && (slashed || inMetadata):
		err.Hint = "a / inside a key is written ~1: " + parent + object.Pointer(rest)
	case picker.MatchString(steps[i]):
		err.Hint = "[key=value] picks from a list, and this is a map"
	case strings.Contains(steps[i], "["):
		err.Hint = "an index or [key=value] is a step of its own, as in /compute/[name=worker]"
	case near != "":
		err.Hint = near
	case i < len(steps)-1:
		err.Hint = "a patch makes no parents: add " + object.Pointer(steps[:i+1]...) + " first"
	default:
		err.Hint = onlyAdd
	}
	return err
}

// item returns the index that a step names. When adding, that may be the end of the list.
func item(list []any, step string, adding bool) (int, *Error) {
	if m := picker.FindStringSubmatch(step); m != nil {
		return pick(list, m[1], m[2])
	}
	if step == "-" && adding {
		return len(list), nil
	}
	if !index.MatchString(step) {
		err := &Error{Message: fmt.Sprintf("is a list, and %q is no index", step),
			Hint: "use an index from 0, or [key=value]; - only appends"}
		if strings.HasPrefix(step, "[") && !strings.HasSuffix(step, "]") {
			err.Hint = "a / inside [key=value] is written ~1"
		}
		return 0, err
	}
	at, _ := strconv.Atoi(step)
	if at > len(list) || at == len(list) && !adding {
		return 0, &Error{Message: fmt.Sprintf("has %s, so no index %d", english.Count(len(list), "item"), at)}
	}
	return at, nil
}

func pick(list []any, key, want string) (int, *Error) {
	var matches []int
	var names []string
	for i, entry := range list {
		m, _ := entry.(map[string]any)
		value, found := m[key]
		text, isString := value.(string)
		if !isString {
			text = string(yamltext.ToJSON(value))
		}
		if found && text == want {
			matches = append(matches, i)
		}
		if found && key == "name" {
			names = append(names, text)
		}
	}
	switch len(matches) {
	case 1:
		return matches[0], nil
	case 0:
		return 0, &Error{Message: fmt.Sprintf("has no item with %s=%s", key, want), Hint: suggest.DidYouMean(want, slices.Values(names))}
	default:
		return 0, &Error{Message: fmt.Sprintf("has %d items with %s=%s", len(matches), key, want),
			Hint: "pick by a key that is unique, or by index"}
	}
}
