package secret

import (
	"regexp"
	"slices"
	"strings"
)

// secretEndings are how the name of a secret field, variable or flag ends, in lower case and without separators.
var secretEndings = strings.Fields(`pass passwd password passwords passphrase pwd pw bindpw secret secretid token credential credentials creds
	auth authorization psk accesskey accesskeyid accountkey adminkey apikey apikeys apikeyid applicationkey appkey authkey clientkey
	encryptionkey integrationkey licensekey masterkey privatekey privatekeyid routingkey secretkey secretkeybase sessionkey
	sharedkey signingkey storagekey`)

var (
	// qualifier may follow a secret's name, as in passwordHash or TOKEN_2.
	qualifier = regexp.MustCompile(`(hash|data|value|string|base64|b64|\d+)$`)
	// variant is a variable such as DB_PASSWORD_PROD, unless it is an attribute such as DB_PASSWORD_FILE.
	variant   = regexp.MustCompile(`(^|_)(password|token|api_key)_`)
	attribute = regexp.MustCompile(`_(name|namespace|ref|key|file|path|dir|ur[li]|endpoint|type|ttl|policy|length|enabled|expiry|seconds)$`)
	separator = strings.NewReplacer("_", "", "-", "", ".", "")
)

// isSecretName reports whether a field, variable or flag of this name holds a secret.
func isSecretName(name string) bool {
	name = strings.ToLower(name)
	if strings.Contains(name, "_") && variant.MatchString(name) && !attribute.MatchString(name) {
		return true
	}
	name = qualifier.ReplaceAllString(separator.Replace(name), "")
	return !strings.HasSuffix(name, "bypass") &&
		slices.ContainsFunc(secretEndings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

var (
	dataKey = regexp.MustCompile(`^[\w.-]+$`)
	// random matches a piece of a token. A name has separators, or at most one number.
	random = regexp.MustCompile(`^[A-Za-z]*(\d+[A-Za-z]+)+\d+[A-Za-z\d]*$`)
)

// isNoName reports whether a key of a Secret or ConfigMap is more likely a piece of a value than a name.
func isNoName(key string) bool {
	const longestName = 11 // of those with two numbers, such as k8sS3Bucket
	return !dataKey.MatchString(key) || len(key) > longestName && random.MatchString(key)
}

// isBare reports whether a key of a Secret or ConfigMap has no value, or only the padding of base64.
// That is what a generator makes of the second line of a value that is wrapped in an env file.
func isBare(value any) bool { return isEmpty(value) || value == "=" || value == "PQ==" }

// isEmpty reports whether a key has no value. kustomize sets such a key in a flow mapping to an empty string.
func isEmpty(value any) bool { return value == nil || value == "" }
