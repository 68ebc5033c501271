package secret_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/secret"
	"slipway.dev/slipway/test/fixture"
)

func secretWith(fields string) string {
	return "{apiVersion: v1, kind: Secret, metadata: {name: s}, " + fields + "}"
}

func thingWith(spec string) string {
	return "{apiVersion: example.com/v1, kind: Thing, metadata: {name: t}, spec: " + spec + "}"
}

func encoded(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func mask(any) string { return "MASK" }

func TestSuspect(t *testing.T) {
	for text, want := range map[string]bool{
		"password=x":                        true,
		`{"auth": "x"}`:                     true,
		"-----BEGIN RSA PRIVATE KEY-----":   true,
		"https://user:x@example.com":        true,
		"kind: Secret":                      true,
		encoded("token: x"):                 true,
		"data:,password%3Dx":                true,
		"data:;base64," + encoded("auth=x"): true,
		"":                                  false,
		"the password is elsewhere":         false,
		"https://example.com:8443/a":        false,
		encoded("replicas: 3"):              false,
	} {
		fixture.Same(t, text, want, secret.Suspect(text))
	}
}

// Each object must keep what it says as "shown", and lose what it says as "hidden".
func TestHide(t *testing.T) {
	for name, text := range map[string]string{
		"a Secret's values":    secretWith("stringData: {shown: hidden}"),
		"a misspelt field":     secretWith("type: shown, strngData: {a: hidden}"),
		"a value in a key":     thingWith(`{shown: {"password:hidden": null}}`),
		"a telling key":        thingWith("{user: shown, clientSecret: hidden}"),
		"a variable":           thingWith("{env: [{name: API_TOKEN, value: hidden}, {name: MODE, value: shown}]}"),
		"a patch operation":    thingWith("[{op: add, path: /data/a, value: hidden}, {op: add, path: /spec/a, value: shown}]"),
		"a patch of a Secret":  thingWith("[{target: {kind: Secret}, patch: hidden}, {target: {kind: Pod}, patch: shown}]"),
		"a URL's password":     thingWith(`["https://me:hidden@example.com", "https://example.com/shown"]`),
		"an install-config":    secretWith(`stringData: {install-config.yaml: "baseDomain: shown\npullSecret: hidden\n"}`),
		"a nested manifest":    secretWith(`stringData: {m.yaml: "kind: Thing\nmetadata: {name: shown}\nspec: {a: hidden}\n"}`),
		"a kind in lower case": "{apiVersion: v1, kind: secret, metadata: {name: shown}, data: {a: hidden}}",
		"a misspelt kind":      "{apiVersion: v1, kind: Secert, metadata: {name: shown}, data: {a: hidden}}",
		"more telling keys":    thingWith("{user: shown, secret_key: hidden, secretKey: hidden, DB_PASSWORD_PROD: hidden, token2: hidden}"),
		"arguments":            thingWith("[login, shown, --token, hidden, -p, hidden, --user, 'me:hidden']"),
		"a proxy":              thingWith("{noProxy: shown, httpProxy: 'me:a hidden@proxy'}"),
		"a URL as a key":       thingWith("{shown: {'https://hidden@example.com': a}}"),
		"braces and brackets":  thingWith("{user: shown, a: {token: {hidden}}, b: {password: [hidden]}, c: {password: {hidden: a}}}"),
		"a comma":              thingWith("{user: shown, password: a,hidden}"),
		"a wrapped Secret":     secretWith("data: {shown: YQ==, hiddenA: '', hiddenB: PQ==, a1hidden2xyz3: YQ==}"),
		"a wrapped ConfigMap":  configMapWith("data: {MODE: shown, TOKEN: hidden, hiddenA: '', hiddenB: =}"),
		"binary data":          configMapWith("binaryData: {shown: hidden}"),
		"a Secret's template": "{apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: e}, " +
			"spec: {target: {name: shown, template: {data: {a: hidden}}}}}",
	} {
		t.Run(name, func(t *testing.T) {
			o := fixture.Objects(t, text)[0]
			before := string(o.YAML())
			got := string(object.Object(secret.Hide(secret.Open(o), mask).(map[string]any)).YAML())
			if strings.Contains(got, "hidden") || !strings.Contains(got, "shown") || !strings.Contains(got, "MASK") {
				t.Errorf("got\n%s", got)
			}
			fixture.Same(t, "the object itself", before, string(o.YAML()))
		})
	}
}

func TestExposed(t *testing.T) {
	for text, want := range map[string][]string{
		secretWith("stringData: {password: x, token: 5, user: me}"):    {"a password /stringData/password", "a token /stringData/token"},
		secretWith("data: {c: " + encoded("api_key = x") + "}"):        {"a cloud key /data/c"},
		secretWith(`stringData: {c: '{"auths": {"r": {"auth": x}}}'}`): {"a pull secret /stringData/c/auths/r/auth"},
		secretWith(`stringData: {url: "https://me:x@example.com"}`):    {"a password /stringData/url"},
		thingWith("[-----BEGIN PRIVATE KEY-----]"):                     {"a private key /spec/0"},
		thingWith("{password: x}"):                                     nil,
		secretWith("stringData: {password: x}, sops: {}"):              nil,
		secretWith(`stringData: {password: "${P}", token: "<t>"}`):     nil,
	} {
		var got []string
		for _, e := range secret.Exposed(fixture.Objects(t, text)[0]) {
			got = append(got, e.What+" "+object.Pointer(e.Path...))
		}
		fixture.Same(t, text, want, got)
	}
}

func TestKnownValuesAreHiddenWhereverTheyAreCopied(t *testing.T) {
	known := secret.Known{}
	known.AddFrom(fixture.Objects(t, secretWith("data: {a: "+encoded("hunter22\n")+", short: "+encoded("1")+"}")))
	fixture.Same(t, "whether the decoded value is known", true, known.Has("hunter22"))
	fixture.Same(t, "the text", "1 of … and …", known.Cut("1 of hunter22 and "+encoded("hunter22\n")))
	fixture.Same[any](t, "the value", map[string]any{"args": []any{"MASK", "1"}},
		known.Hide(map[string]any{"args": []any{"-p=hunter22", "1"}}, mask))
}

func TestRedact(t *testing.T) {
	const field = "/stringData/password:abc"
	f := finding.Finding{Field: field, Message: field + " is not hunter22", Hint: "remove hunter22"}
	secret.Redact(fixture.Objects(t, secretWith(`stringData: {a: hunter22, "password:abc": null}`)), []*finding.Finding{&f})
	fixture.Same(t, "the finding", []string{"/stringData/…", "/stringData/… is not …", "remove …"}, []string{f.Field, f.Message, f.Hint})
}

func TestHideLines(t *testing.T) {
	const file = "kind: Secret # stays\nmetadata: {name: s}\nstringData:\n  a: |\n    %s\n    %s\n"
	fixture.Same(t, "the file", fmt.Sprintf(file, "…", "…"), secret.HideLines(fmt.Appendf(nil, file, "first line", "second line")))
}

func utf16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func configMapWith(fields string) string {
	return "{apiVersion: v1, kind: ConfigMap, metadata: {name: m}, " + fields + "}"
}

func TestCredentialsInTextAreSuspect(t *testing.T) {
	for _, text := range []string{
		"https://abc123@git.example.com/a.git", "https://ab/c123@git.example.com", "http://me:a/b@proxy.example.com:3128",
		"http://me:12/b@proxy:3128", "me:abc@proxy.example.com:3128", "HTTP_PROXY=me:a/b@proxy", "ssh://me:abc@example.com",
		"https://example.com/a,https://me:abc@example.com", "https://example.com/a?sv=1&sig=abc",
		"oc login --token abc", "oc login --token \\\n  abc", "oc login -u me -p abc", "curl -u me:abc example.com", "x --client-secret 'abc'",
		"sha256~abcdefghij", "Bearer abcdefghij", "machine example.com login me password abc", "<password>abc</password>",
		"aws configure set aws_secret_access_key abc", "SECRET_KEY=abc", "AccountName=a;AccountKey=abc", encoded(utf16("password=abc")),
	} {
		fixture.Same(t, text, true, secret.Suspect(text))
	}
}

func TestOrdinaryValuesAreShown(t *testing.T) {
	digest := "@sha256:" + strings.Repeat("0a", 32)
	for _, spec := range []string{
		"[quay.io/a/b:4.20.3-multi, quay.io/a/oauth:v1, 'registry:5000/a/b:v1" + digest + "', 'b:v1" + digest + "', 'oci://b" + digest + "']",
		"[4.20.3, v1.33.0+k3s1, me@example.com, 'mailto:me@example.com', 'serviceAccount:a@b.example.com', 'ssh-ed25519 AAAA me@host']",
		"['git@example.com:a/b.git', 'ssh://git@example.com/a', 'https://example.com:8443/npm/a@1.2', 'https://auth:8443/token']",
		"{args: [--port, '80', -p, '80:80', --token-file, /a, --enable-auth, --verbose, -u, '1000:1000'], run: mkdir -p /a}",
		"{pullSecret: {name: a}, password: {secretKeyRef: {name: a, key: b}}, auth: {mode: oidc}, automountToken: true, bypass: a}",
		"{data: [{secretKey: a, remoteRef: {key: b}}], encryptionKey: 'arn:aws:kms:us-east-1:1:key/a', DB_PASSWORD_FILE: /a}",
		"{httpProxy: 'http://proxy.example.com:3128', topologyKey: zone, sshKey: ssh-ed25519 AAAA}",
		configMapWith("data: {EMPTY: '', a: b}"),
	} {
		o := fixture.Objects(t, thingWith(spec))[0]
		fixture.Same[any](t, spec, map[string]any(o), secret.Hide(secret.Open(o), mask))
	}
}

func TestAWindowsFileIsExposedLikeAnyOther(t *testing.T) {
	for text, want := range map[string]string{
		`{"auths":{"r":{"auth":"eDp5"}}}`:       "a pull secret",
		`{"auths":{"r":{"auth":"eDp5"}}`:        "a pull secret",
		`[{"clientSecret":"x"}]`:                "a cloud key",
		"aws_secret_access_key = x":             "a cloud key",
		`$env:AWS_SECRET_ACCESS_KEY="x"`:        "a cloud key",
		"clouds:\r\n  password:\r\n    x\r\n":   "a password",
		"password: {x}":                         "a password",
		"-----BEGIN PRIVATE" + " KEY-----\r\nx": "a private key",
	} {
		for _, saved := range []string{text, "\n" + text, " \r\n\r\n" + text, "# note\n" + text, "\uFEFF" + text, utf16(text), utf16("\r\n" + text)} {
			found := secret.Exposed(fixture.Objects(t, secretWith("data: {file: '"+encoded(saved)+"'}"))[0])
			if len(found) != 1 || found[0].What != want {
				t.Errorf("%q gives %v, want %s", saved, found, want)
			}
		}
	}
}

func TestRedactKeepsNames(t *testing.T) {
	f := finding.Finding{Message: "north-1-pull is not in harbour-west, nor is hunter22"}
	objects := secretWith("stringData: {site: harbour, cluster: north-1, name: hunter22}") + "\n---\n" +
		thingWith("{ref: {name: north-1-pull, namespace: harbour-west}}")
	secret.Redact(fixture.Objects(t, objects), []*finding.Finding{&f})
	fixture.Same(t, "the message", "north-1-pull is not in harbour-west, nor is …", f.Message)
}
