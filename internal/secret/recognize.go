package secret

import (
	"encoding/base64"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// Exposure is a credential in plain text.
type Exposure struct {
	// What is the type of credential, such as "a private key".
	What string
	// Path continues into YAML that is embedded in a string.
	Path []string
}

const credentialWords = `password|passwd|token|(aws_)?secret_?access_?key|secret_key|client_?secret|` +
	`api_?key|application_credential_secret|client-key-data`

var (
	privateKey  = regexp.MustCompile(`-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----`)
	knownToken  = regexp.MustCompile(`\b(gh[pousr]_\w{30}|github_pat_\w{30}|glpat-[\w-]{20}|xox[bap]-[\w-]{20})`)
	urlPassword = regexp.MustCompile(`://[^/\s:@]+:([^/\s]+)@`)
	assignment  = regexp.MustCompile(`(?im)^\s*(?:export |set |\$env:)?[\w.-]*(` + credentialWords + `)\s*=\s*(\S.*)$`)
	// jsonField is for JSON that is no map, or does not parse.
	jsonField     = regexp.MustCompile(`(?i)"(auth|` + credentialWords + `)"\s*:\s*"([^"{$<%]+)"`)
	credentialKey = regexp.MustCompile(`(?i)(` + credentialWords + `)$`)
	// placeholder is what a template, a vault plugin or SOPS leaves in place of a value.
	placeholder = regexp.MustCompile(`(?i)^["']?(|<.*>|ENC\[.*|vault:.*|ref\+.*|change_?me|replace_?me|placeholder|redacted)["']?$|` +
		`\{\{.*\}\}|\$\{.*\}|^\$\(.*\)$`)
)

// Exposed returns the credentials in an object's Secrets and install-configs at any depth, and private keys anywhere.
func Exposed(o object.Object) []Exposure {
	if o.Kind().Name == "CustomResourceDefinition" || o["sops"] != nil {
		return nil
	}
	var s scan
	s.value(map[string]any(o), nil, false)
	return slices.CompactFunc(s.found, samePullSecret)
}

// samePullSecret reports whether two exposures are logins of one pull secret.
func samePullSecret(a, b Exposure) bool {
	end := slices.Index(a.Path, "auths") + 1
	return end > 0 && a.What == b.What && len(b.Path) >= end && slices.Equal(a.Path[:end], b.Path[:end])
}

type scan struct{ found []Exposure }

// value scans a value. sensitive is set within a Secret or an install-config, where a key such as password holds a
// credential.
func (s *scan) value(value any, path []string, sensitive bool) {
	switch v := value.(type) {
	case []any:
		for i, item := range v {
			s.value(item, append(path, strconv.Itoa(i)), sensitive)
		}
	case map[string]any:
		if len(path) > 0 && !hasValue(v) { // a password in braces
			s.text(strings.Join(slices.Sorted(maps.Keys(v)), ","), path, sensitive)
		}
		s.fields(v, path, sensitive)
	case string:
		s.text(v, path, sensitive)
	case int64:
		s.text(strconv.FormatInt(v, 10), path, sensitive)
	}
}

func (s *scan) fields(m object.Object, path []string, sensitive bool) {
	inSecret := isSecret(m)
	for _, key := range slices.Sorted(maps.Keys(m)) {
		switch {
		case inSecret && key == "data", isConfigMap(m) && key == "binaryData":
			for _, name := range slices.Sorted(maps.Keys(m.Map(key))) {
				data, err := base64.StdEncoding.DecodeString(m.String(key, name))
				if err != nil {
					data = []byte(m.String(key, name))
				}
				s.text(string(data), append(path, key, name), inSecret)
			}
		case m["kind"] != nil && m["metadata"] != nil: // a nested object does not inherit sensitive
			s.value(m[key], append(path, key), inSecret && strings.EqualFold(key, "stringData"))
		default:
			s.value(m[key], append(path, key), sensitive)
		}
	}
}

func (s *scan) text(text string, path []string, sensitive bool) {
	text = string(yamltext.Decode([]byte(text)))
	sensitive = sensitive || path[len(path)-1] == object.InstallConfigKey
	const deepest = 40
	if len(path) < deepest && strings.ContainsAny(text, ":{") && (sensitive || mayHoldSecret(text)) && !placeholderOnly(text) {
		if docs, ok := yamltext.Embedded([]byte(text)); ok && hasValue(docs[0].(map[string]any)) {
			for _, doc := range docs {
				s.value(doc, path, sensitive)
			}
			return
		}
	}
	if what := recognize(text, path, sensitive); what != "" {
		s.found = append(s.found, Exposure{what, slices.Clone(path)})
	}
}

// hasValue distinguishes a map from a password in braces, which parses as a key with no value.
func hasValue(m map[string]any) bool {
	return len(m) == 0 || slices.ContainsFunc(slices.Collect(maps.Values(m)), func(value any) bool { return value != nil })
}

func mayHoldSecret(text string) bool {
	return strings.Contains(text, "Secret") || strings.Contains(text, "kind: secret")
}

func placeholderOnly(text string) bool {
	return !strings.Contains(text, "\n") && strings.HasPrefix(text, "{{")
}

func recognize(text string, path []string, sensitive bool) string {
	isReal := func(value string) bool { return !IsPlaceholder(value) }
	switch key := path[len(path)-1]; {
	case strings.Contains(text, "PRIVATE KEY") && privateKey.MatchString(text):
		return "a private key"
	case !sensitive:
		return ""
	case slices.Contains(path, "auths") && (key == "auth" || key == "password") && isReal(text):
		return "a pull secret"
	case credentialKey.MatchString(key) && isReal(text):
		return credentialType(key)
	case knownToken.MatchString(text):
		return "a token"
	case !strings.ContainsAny(text, `="@`): // each pattern below has one, and most values do not
		return ""
	}
	for _, m := range append(assignment.FindAllStringSubmatch(text, -1), jsonField.FindAllStringSubmatch(text, -1)...) {
		if isReal(m[len(m)-1]) {
			return credentialType(m[1])
		}
	}
	if m := urlPassword.FindStringSubmatch(text); m != nil && isReal(m[1]) {
		return "a password"
	}
	return ""
}

func credentialType(key string) string {
	switch key = strings.ToLower(key); {
	case key == "auth":
		return "a pull secret"
	case strings.Contains(key, "passw"):
		return "a password"
	case strings.HasSuffix(key, "token"):
		return "a token"
	case strings.HasSuffix(key, "client-key-data"):
		return "a private key"
	default:
		return "a cloud key"
	}
}

// IsPlaceholder reports whether a text stands in for a value that a template or a vault plugin fills in later.
func IsPlaceholder(text string) bool { return placeholder.MatchString(strings.TrimSpace(text)) }
