package secret

import (
	"encoding/base64"
	"net/url"
	"regexp"
	"strings"
)

const keyWords = `pass(word|wd|phrase)?([_-]?hash)?|secret|token|` +
	`(access|private|api|client|secret_access)[_-]?key([_-]?(id|data))?|credentials?|auth|authorization`

// secretText is an assignment to such a key, a key in PEM, a URL with a password, a token or password hash known
// by its prefix, or the manifest of a Secret, which need not parse.
var secretText = regexp.MustCompile(`(?i)(` + keyWords + `)\\?["']?[ \t]*[:=]|PRIVATE KEY|://[^/\s]*:[^/\s]*@|` +
	`(?-i:\b(AKIA|ASIA)[A-Z0-9]{16}|\bgh[pousr]_\w{20}|\bgithub_pat_|\bglpat-|\bxox[bap]-|\beyJ[\w-]{10}|\$(2[aby]|[156y]|apr1)\$[\w./=$]{8})|` +
	`\bkind[\\"']*\s*:[\s\\"']*\w*Secret(List)?\b|\bstringData[\\"']*\s*:`)

// Suspect reports whether text, or its base64 decoding, may contain a credential.
func Suspect(text string) bool {
	if secretText.MatchString(text) {
		return true
	}
	if _, payload, found := strings.Cut(text, ","); found && strings.HasPrefix(text, "data:") { // a file of an Ignition config
		text, _ = url.PathUnescape(payload)
		return Suspect(text)
	}
	decoded, err := base64.StdEncoding.DecodeString(text)
	return err == nil && secretText.Match(decoded)
}
