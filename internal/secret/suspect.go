package secret

import (
	"encoding/base64"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/text/charset"
)

var (
	// named matches a name that a value follows: a flag, an XML element, or the left side of an assignment.
	// It also matches a URL's host, so that host:port is not taken for an assignment.
	named = regexp.MustCompile(`\w*://[\w.-]+|--([\w-]+)[\s"',]|<([\w.-]+)>|([\w.-]+)\\?["']?[ \t]*[:=]`)
	// wellKnown matches a key in PEM, and the tokens, password hashes and URLs that are known by their prefix.
	wellKnown = regexp.MustCompile(`PRIVATE KEY|\b(AKIA|ASIA)[A-Z0-9]{16}|\bgh[pousr]_\w{20}|\bgithub_pat_|\bglpat-|\bxox[bap]-|` +
		`\beyJ[\w-]{10}|\bsha256~[\w-]{8}|\bAIza[\w-]{30}|\bhvs\.[\w-]{20}|AGE-SECRET-KEY-|\$(2[aby]|[156y]|apr1)\$[\w./=$]{8}|` +
		`hooks\.slack\.com/|/api/webhooks/\d|\.webhook\.office\.com/|[?&](sig|key|[\w-]*[Ss]ignature)=`)
	// spaced matches the commands and formats in which only a space comes before a credential.
	spaced = regexp.MustCompile(`(?i)\b(login|sshpass|mysql\w*)\b(.|\\\r?\n)*\s-p|\s(-u|--(proxy-)?user)[ =]*\S*[a-z]\S*:\S|` +
		`\bbearer\s+\S{8}|\blogin\s+\S+\s+password\s|(_access_key|_token|_password|requirepass)[ \t]+\S|` +
		`--password-stdin|--from-literal|\bchpasswd\b|\bhtpasswd\s+-`)
	// secretManifest matches the text of a Secret, which need not parse.
	secretManifest = regexp.MustCompile(`(?i)\bkind[\\"']*\s*:[\s\\"']*\w*Secret(List)?\b|\bstringData[\\"']*\s*:`)
	// identifier matches an image reference or an ARN, in which a colon assigns nothing.
	identifier = regexp.MustCompile(`^([a-z\d.-]+(:\d+)?(/[a-z\d._-]+)+:[\w.-]+(@sha256:[a-f\d]+)?|arn:aws[\w:/.@+-]+)$`)
)

// Suspect reports whether text, or its base64 decoding, may contain a credential.
func Suspect(text string) bool {
	if suspectText(text) {
		return true
	}
	if _, payload, found := strings.Cut(text, ","); found && strings.HasPrefix(text, "data:") { // a file of an Ignition config
		text, _ = url.PathUnescape(payload)
		return Suspect(string(charset.Decode([]byte(text))))
	}
	decoded, err := base64.StdEncoding.DecodeString(text)
	return err == nil && suspectText(string(charset.Decode(decoded)))
}

func suspectText(text string) bool {
	if wellKnown.MatchString(text) {
		return true
	}
	if !strings.ContainsAny(text, ":=< \t\n") || identifier.MatchString(text) {
		return false
	}
	assigns := func(m []string) bool { return isSecretName(m[1] + m[2] + m[3]) }
	return hasLogin(text) || slices.ContainsFunc(named.FindAllStringSubmatch(text, -1), assigns) ||
		spaced.MatchString(text) || secretManifest.MatchString(text)
}

var (
	beforeAt = regexp.MustCompile(`([^\s"@]+)@(sha\d+:)?`)
	// hostAndPath is the start of a URL whose @ is in the path.
	hostAndPath = regexp.MustCompile(`^(|localhost|[\w-]+\.[\w.-]+|\[[\w:]+\])(:\d+)?/`)
	// principal is the start of an address or account that has a colon and an @.
	principal = regexp.MustCompile(`\b(mailto|arn|serviceAccount|group|system):`)
)

// hasLogin reports whether text has an address with a password or token before its host. A URL parser is not enough:
// people leave out the scheme, and do not escape a password's slashes.
func hasLogin(text string) bool {
	return strings.Contains(text, "@") && slices.ContainsFunc(beforeAt.FindAllStringSubmatch(text, -1), func(m []string) bool {
		login, isDigest := m[1], m[2] != ""
		at := strings.LastIndex(login, "://")
		if at < 0 {
			return !isDigest && strings.Contains(strings.Trim(login, ":"), ":") && !principal.MatchString(login)
		}
		scheme, login := login[:at], login[at+len("://"):]
		isUser := login == "git" || strings.HasSuffix(scheme, "ssh") && !strings.Contains(login, ":")
		return !isDigest && !isUser && !hostAndPath.MatchString(login)
	})
}

var portOrPath = regexp.MustCompile(`^[\d:]+$|^\.*/`)

// isSecretArgument reports whether an item of a list is the value of a flag such as --token, which is the item before it.
func isSecretArgument(flag, item any) bool {
	name, _ := flag.(string)
	text, _ := item.(string)
	switch name {
	case "-p":
		return text != "" && !portOrPath.MatchString(text)
	case "-u", "--user", "--proxy-user":
		return strings.Contains(text, ":") && !portOrPath.MatchString(text)
	default:
		return strings.HasPrefix(name, "-") && !strings.Contains(name, "=") && isSecretName(name) && !strings.HasPrefix(text, "--")
	}
}
