package schema

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/text/english"
	"slipway.dev/slipway/internal/text/suggest"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

var (
	inBody = regexp.MustCompile(`^\S* ?in body `)
	// badFormat ends in the value, which might be a secret; a wrong type ends in the type's name.
	badFormat = regexp.MustCompile(`(?s)^(must be of type \S+): "(?:(string|integer|number|boolean|array|object|null)|.*)"$`)
	quoted    = regexp.MustCompile(`(?s)".*"`)
)

// describe words an error of the API server's, without the value.
func describe(rule finding.RuleID, o object.Object, err *field.Error) finding.Finding {
	detail := strings.TrimSuffix(badFormat.ReplaceAllString(inBody.ReplaceAllString(err.Detail, ""), "$1, not $2"), ", not ")
	switch err.Type {
	case field.ErrorTypeRequired:
		detail = strings.TrimSuffix("is required: "+detail, ": ")
	case field.ErrorTypeNotSupported:
		detail = "is none of the " + detail
	case field.ErrorTypeDuplicate:
		detail = "is there twice"
	default:
		if !strings.HasPrefix(detail, "must ") && !strings.HasPrefix(detail, "should ") {
			detail = "is refused: " + detail
		}
	}
	f := invalid(o, stepsOf(o, err.Field), "%s", detail)
	f.Rule = rule
	return f
}

func invalid(o object.Object, steps []string, format string, args ...any) finding.Finding {
	subject := english.A(o.Kind().Name)
	if len(steps) > 0 {
		subject = object.Pointer(steps...) + " of " + subject
	}
	return finding.New(finding.SchemaInvalid, "%s %s", subject, fmt.Sprintf(format, args...)).On(o.ID(), steps...)
}

func unknownField(o object.Object, steps, beside []string) finding.Finding {
	return finding.New(finding.SchemaInvalid, "%s has no field %s", english.A(o.Kind().Name), object.Pointer(steps...)).
		On(o.ID(), steps...).
		WithHint("%s", suggest.DidYouMean(steps[len(steps)-1], slices.Values(beside)))
}

// stepsOf splits a path such as spec.items[0].labels[a.io/b]. A key may hold dots, so the object has to say where it ends.
func stepsOf(o object.Object, path string) []string {
	var steps []string
	var value any = map[string]any(o)
	for path = strings.TrimPrefix(path, "<nil>"); path != ""; path = strings.TrimPrefix(path, ".") {
		step, rest := firstStep(value, path)
		steps, path, value = append(steps, step), rest, object.At(value, step)
	}
	return steps
}

func firstStep(value any, path string) (step, rest string) {
	if inner, bracketed := strings.CutPrefix(path, "["); bracketed {
		step, rest, _ = strings.Cut(inner, "]")
		return step, rest
	}
	end := strings.IndexAny(path+".", ".[")
	m, _ := value.(map[string]any)
	for key := range m {
		if after, ok := strings.CutPrefix(path, key); ok && len(key) > end && strings.IndexAny(after+".", ".[") == 0 {
			end = len(key)
		}
	}
	return path[:end], path[end:]
}

// culprit finds the value of a JSON type at a decoder's path, which leaves out list indices and map keys, and names embedded structs.
func culprit(o object.Object, path, jsonType string) []string {
	want := map[string]string{"number": "a number", "string": "a string", "bool": "a boolean", "array": "a list", "object": "a map"}[jsonType]
	names := slices.DeleteFunc(strings.Split(path, "."), func(name string) bool { return name == "" || name[0] >= 'A' && name[0] <= 'Z' })
	var search func(value any, names, steps []string) []string
	search = func(value any, names, steps []string) []string {
		if len(names) == 0 && yamltext.TypeName(value) == want {
			return steps
		}
		m, _ := value.(map[string]any)
		if len(names) > 0 && m[names[0]] != nil {
			return search(m[names[0]], names[1:], append(steps, names[0]))
		}
		inner := slices.Sorted(maps.Keys(m))
		list, _ := value.([]any)
		for i := range list {
			inner = append(inner, strconv.Itoa(i))
		}
		for _, step := range inner {
			if found := search(object.At(value, step), names, append(slices.Clone(steps), step)); found != nil {
				return found
			}
		}
		return nil
	}
	if found := search(map[string]any(o), names, nil); found != nil {
		return found
	}
	return names
}
