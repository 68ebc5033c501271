package secret_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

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
		"a Secret's values":   secretWith("stringData: {shown: hidden}"),
		"a misspelt field":    secretWith("type: shown, strngData: {a: hidden}"),
		"a value in a key":    thingWith(`{shown: {"password:hidden": null}}`),
		"a telling key":       thingWith("{user: shown, clientSecret: hidden}"),
		"a variable":          thingWith("{env: [{name: API_TOKEN, value: hidden}, {name: MODE, value: shown}]}"),
		"a patch operation":   thingWith("[{op: add, path: /data/a, value: hidden}, {op: add, path: /spec/a, value: shown}]"),
		"a patch of a Secret": thingWith("[{target: {kind: Secret}, patch: hidden}, {target: {kind: Pod}, patch: shown}]"),
		"a URL's password":    thingWith(`["https://me:hidden@example.com", "https://example.com/shown"]`),
		"an install-config":   secretWith(`stringData: {install-config.yaml: "baseDomain: shown\npullSecret: hidden\n"}`),
		"a nested manifest":   secretWith(`stringData: {m.yaml: "kind: Thing\nmetadata: {name: shown}\nspec: {a: hidden}\n"}`),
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
