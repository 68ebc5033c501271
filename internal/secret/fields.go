package secret

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/object"
)

// isSecret reports whether a map is a Secret or refers to one. Its shape counts too, because its kind may be misspelt.
func isSecret(m object.Object) bool {
	return strings.EqualFold(m.String("kind"), "Secret") || m.Map("stringData") != nil ||
		m["apiVersion"] == "v1" && m["data"] != nil && !isConfigMap(m)
}

func isConfigMap(m object.Object) bool { return strings.EqualFold(m.String("kind"), "ConfigMap") }

// identifiesSecret reports whether a field only identifies a Secret. All other fields are hidden, including misspelt
// ones.
func identifiesSecret(key string, whole bool) bool {
	return slices.Contains([]string{"apiVersion", "kind", "metadata", "type"}, key) || !whole &&
		slices.Contains([]string{"name", "namespace", "key", "group", "apiGroup", "version", "patchType", "engineVersion", "mergePolicy"}, key)
}

// isSecretField reports whether a field's name, or a sibling field, shows that it is secret.
func isSecretField(m object.Object, key string) bool {
	name := key
	switch key {
	case "value", "valueJSON": // of a variable or a patch operation
		if m["op"] != nil {
			return secretPath.MatchString(m.String("path")) || isSecretName(m.String("path"))
		}
		name = cmp.Or(m.String("name"), m.String("key"))
	case "patch":
		return isSecret(m.Map("target"))
	case "secretKey": // also the name of a key in a Secret
		if m["remoteRef"] != nil || m["secretName"] != nil {
			return false
		}
	}
	return isSecretName(name) && isLiteral(name, m[key]) || strings.HasSuffix(key, "/last-applied-configuration") ||
		strings.Contains(m.String(key), "@") && strings.HasSuffix(strings.ToLower(name), "proxy")
}

// isLiteral reports whether the value of a secret field is the secret itself, and not a reference or a group of
// settings. YAML reads a password in braces or brackets as a map or a list.
func isLiteral(name string, value any) bool {
	switch v := value.(type) {
	case bool:
		return false
	case string:
		return !strings.HasPrefix(v, "arn:aws")
	case []any:
		return slices.ContainsFunc(v, func(item any) bool { return isLiteral(name, item) })
	case map[string]any:
		items := slices.Collect(maps.Values(v))
		isPassword := strings.HasSuffix(strings.ToLower(name), "password") && !slices.ContainsFunc(items, isMap)
		return len(v) > 0 && v["name"] == nil && (isPassword || !slices.ContainsFunc(items, func(item any) bool { return !isEmpty(item) }))
	default:
		return true
	}
}

func isMap(value any) bool {
	_, ok := value.(map[string]any)
	return ok
}

var secretPath = regexp.MustCompile(`(?i)^/?(data|stringData)(/|$)|/template/data(/|$)`)

// isValueAsKey reports whether a key may hold a secret, as in {password:abc}, or the rest of one, as in {password: a,bc}.
func isValueAsKey(m object.Object, key string) bool {
	if strings.ContainsAny(key, ":=") {
		return isEmpty(m[key]) || Suspect(key)
	}
	return isEmpty(m[key]) && m.String("password") != ""
}
