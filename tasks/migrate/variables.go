package migrate

import (
	"encoding/json"
	"hash/crc32"
	"reflect"
	"regexp"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/capi"
	"slipway.dev/slipway/internal/run/fleet"
)

// masks replace clusterctl's ${VARIABLES} and a Go template's {{ actions }} with placeholders, so that the text is
// valid YAML. Equal text gets the same placeholder, so a patch still finds its object.
type masks struct{ texts sync.Map }

var (
	variable = regexp.MustCompile(`\$\{(?:[^{}\n]|\{[^{}\n]*\})*\}`)
	action   = regexp.MustCompile(`\{\{.*?\}\}`)
	word     = regexp.MustCompile(`slipwayvar[0-9a-f]{12}`)
)

func (m *masks) hide(pattern *regexp.Regexp, text string) string {
	return pattern.ReplaceAllStringFunc(text, func(match string) string {
		word := "slipwayvar" + fleet.ShortHash([]byte(match))
		m.texts.Store(word, match)
		return word
	})
}

// show restores the text that hide replaced for a pattern.
func (m *masks) show(pattern *regexp.Regexp, text string) string {
	return word.ReplaceAllStringFunc(text, func(match string) string {
		if hidden, ok := m.texts.Load(match); ok && pattern.FindString(hidden.(string)) == hidden {
			return hidden.(string)
		}
		return match
	})
}

func isVariable(text string) bool { return text != "" && word.FindString(text) == text }

// filled returns an object of a known kind with a placeholder of the right type for each variable that is not a string.
// Different variables get different numbers. Most maps and lists have no placeholder, and are omitted.
func filled(o object.Object) object.Object {
	t := capi.Type(capi.Source{Kind: o.Kind(), Version: o.Version()})
	if t == nil {
		return o
	}
	return fill(map[string]any(o), t).(map[string]any)
}

func fill(value any, t reflect.Type) any {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	text, _ := value.(string)
	timed := t == reflect.TypeFor[metav1.Time]() || t == reflect.TypeFor[metav1.Duration]()
	if reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()) && !timed && !strings.HasSuffix(t.Name(), "TokenString") {
		return value
	}
	switch v := value.(type) {
	case map[string]any:
		out := map[string]any{}
		for key, item := range v {
			if inner := fieldType(t, key); inner == nil || item == nil {
				out[key] = item
			} else if item = fill(item, inner); item != nil {
				out[key] = item
			}
		}
		if len(out) == 0 && len(v) > 0 && t.Kind() == reflect.Struct && fieldType(t, "apiVersion") == nil {
			return nil // it held only what is left out
		}
		return out
	case []any:
		out := make([]any, len(v))
		for i := range v {
			out[i] = v[i]
			if t.Kind() == reflect.Slice {
				out[i] = fill(v[i], t.Elem())
			}
		}
		return out
	}
	switch kind := t.Kind(); {
	case !word.MatchString(text) || kind == reflect.String:
		return value
	case t == reflect.TypeFor[[]string]():
		return []any{text}
	case kind == reflect.Bool:
		return true
	case kind >= reflect.Int && kind <= reflect.Uint64:
		return int64(crc32.ChecksumIEEE([]byte(text))%30000 + 1)
	default:
		return nil
	}
}

// fieldType returns the type under a key of a struct or map, or nil.
func fieldType(t reflect.Type, key string) reflect.Type {
	if t.Kind() == reflect.Map {
		return t.Elem()
	}
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		field := t.Field(i)
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name == key {
			return field.Type
		} else if field.Anonymous && name == "" && fieldType(field.Type, key) != nil {
			return fieldType(field.Type, key)
		}
	}
	return nil
}
