package check_test

import (
	"encoding/base64"
	"strings"
	"testing"

	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

func TestSecretPlaintext(t *testing.T) {
	const exposed = "error secret-plaintext clusters/a clusters/a/"
	// In parts, so that no scanner takes this file for a leak.
	const privateKey = "-----BEGIN OPENSSH PRIVATE" + " KEY-----\nb3Blbg==\n"
	secret := func(key, value string) files {
		return with(fixture.Hive("a"), "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\ndata:\n  "+key+": '"+base64.StdEncoding.EncodeToString([]byte(value))+"'\n")
	}
	config := func(text string) files { return fixture.Hive("a").Append(configFile, text+"\n") }
	table{
		"private key":       gives(secret("ssh-privatekey", privateKey), exposed+"extra.yaml:5 ...a private key"),
		"pull secret":       gives(secret(".dockerconfigjson", `{"auths":{"r.example.com":{"auth":"dTpw"}}}`), exposed+"...a pull secret"),
		"two registries":    gives(secret(".dockerconfigjson", `{"auths":{"a":{"auth":"dTpw"},"b":{"auth":"dTpx"}}}`), exposed+"...a pull secret"),
		"AWS key":           gives(secret("aws_secret_access_key", "abc123"), exposed+"...a cloud key"),
		"AWS profile":       gives(secret("credentials", "[default]\naws_access_key_id = x\naws_secret_access_key = abc\n"), exposed+"...a cloud key"),
		"Azure":             gives(secret("osServicePrincipal.json", `{"clientId":"x","clientSecret":"abc"}`), exposed+"...a cloud key"),
		"Google Cloud":      gives(secret("osServiceAccount.json", `{"private_key":"`+strings.ReplaceAll(privateKey, "\n", `\n`)+`"}`), exposed+"...a private key"),
		"OpenStack":         gives(secret("clouds.yaml", "clouds:\n  c:\n    auth:\n      password: abc\n"), exposed+"...a password"),
		"nested Secret":     gives(secret("m.yaml", "kind: Secret\nmetadata: {name: n}\nstringData: {password: abc}\n"), exposed+"...a password"),
		"generator literal": gives(fixture.Hive("a").Edit(overlayFile, "secretGenerator:\n", "secretGenerator:\n- {name: db, literals: [password=abc]}\n"), exposed+"kustomization.yaml:5"),
		"config's password": gives(config("    password: abc"), exposed+"install-config.yaml:21 ...a password"),
		"config's pull":     gives(config(`pullSecret: '{"auths":{"r":{"auth":"dTpw"}}}'`), exposed+"install-config.yaml:21 ...a pull secret"),
		"config's proxy":    gives(config("proxy: {httpProxy: 'http://u:abc@proxy.example.com'}"), exposed+"...a password"),
		"key in a ConfigMap": gives(fixture.Folder("clusters/x", fixture.ConfigMap("m", `"`+strings.ReplaceAll(privateKey, "\n", `\n`)+`"`)),
			"error secret-plaintext clusters/x"),

		"public key":      gives(secret("id_rsa.pub", "ssh-ed25519 AAAAC3Nza user@example.com")),
		"certificate":     gives(secret("ca.crt", "-----BEGIN CERTIFICATE-----\nMIIB\n")),
		"role":            gives(secret("credentials", "[default]\nrole_arn = x\nweb_identity_token_file = /token\n")),
		"placeholders":    gives(config("pullSecret: ''\nsshKey: '{{ .key }}'\nx: {password: '${PASSWORD}', token: '<path:a#b>'}")),
		"empty pull":      gives(config(`pullSecret: '{"auths":{}}'`)),
		"a Secret's name": gives(with(fixture.Hive("a"), "apiVersion: example.com/v1\nkind: Thing\nmetadata: {name: t}\nspec: {token: my-token}\n")),
	}.run(t)
}

func TestPatchUnmatched(t *testing.T) {
	const unmatched = "warning patch-unmatched "
	target := func(text string) string {
		return "- target: " + text + "\n  patch: '[{\"op\": \"add\", \"path\": \"/spec/x\", \"value\": 1}]'\n"
	}
	own := func(text string) files { return fixture.Hive("a").Append(overlayFile, target(text)) }
	component := files{"c/kustomization.yaml": "kind: Component\npatches:\n" + target("{kind: NodePool}")}
	used := fixture.Hive("a").With(fixture.Hosted("h"), component).Append(overlayFile, "components: [../../c]\n")
	ours := func(spec string) files { return fixture.Hive("a").With(fixture.Customization("c", spec)) }
	table{
		"name in the source":     gives(fixture.Hive("a").Edit(overlayFile, "{kind: MachinePool}", "{kind: MachinePool, name: base-worker}")),
		"name in the output":     gives(own("{kind: MachinePool, name: 'a-w.*', namespace: a}")),
		"label":                  gives(own("{labelSelector: tier=dev}")),
		"slip in the name":       gives(own("{kind: MachinePool, name: wroker}"), unmatched+"clusters/a clusters/a/kustomization.yaml:19"),
		"wrong version":          gives(own("{kind: MachinePool, version: v2}"), unmatched),
		"wrong label":            gives(own("{labelSelector: tier=prod}"), unmatched),
		"matches in no cluster":  gives(used, unmatched+"clusters/a c/kustomization.yaml:4"),
		"matches in one cluster": gives(used.Append("clusters/h/kustomization.yaml", "components: [../../c]\n")),
		"selector":               gives(ours("  clusterSelector: {matchLabels: {tier: prd}}"), unmatched+" customizations/c.yaml:5 ...selects no cluster"),
		"target":                 gives(ours("  resourcePatches:\n  - target: {kind: Machinepool}\n    patches: []"), unmatched+" customizations/c.yaml:6"),
		"waived by its file":     gives(ours("  clusterSelector: {matchLabels: {tier: prd}}").With(fixture.Config("waivers: [{rule: patch-unmatched, cluster: customizations/c.yaml}]"))),
	}.run(t)
	drive.JSON(t, "check", used.Append("clusters/h/kustomization.yaml", "components: [../../c]\n").Dir(t), "--only", "clusters/a").ExpectFindings(t)
}

func TestScalarMangled(t *testing.T) {
	const mangled = "warning scalar-mangled clusters/a clusters/a/"
	thing := func(value string) files {
		return with(fixture.Hive("a"), "apiVersion: example.com/v1\nkind: Thing\nmetadata: {name: t}\nspec:\n  v: "+value+"\n")
	}
	patched := func(repo files, op string) files {
		return repo.Append(overlayFile, "- target: {kind: Thing}\n  patch: |\n    - "+op+"\n")
	}
	table{
		"version":        gives(thing("4.20"), mangled+"extra.yaml:5 the unquoted 4.20 becomes 4.2"),
		"octal account":  gives(thing("012345670123"), mangled+"extra.yaml:5 ...becomes 1402433619"),
		"account":        gives(thing("012345678901"), mangled+"extra.yaml:5 ...becomes 12345678901"),
		"date":           gives(thing("2024-01-02"), mangled+"extra.yaml:5 ...2024-01-02T00:00:00Z"),
		"hash":           gives(thing("1234e56"), mangled+"extra.yaml:5 ...1.234e+59"),
		"as meant":       gives(thing("['4.20', 4.2, 4.20.1, 0644, 1.0, yes, 9007199254740993, 2024-01-02T00:00:00Z]")),
		"overwritten":    gives(patched(thing("7.50"), "{op: replace, path: /spec/v, value: x}")),
		"rounded":        gives(patched(thing("9007199254740993"), "{op: add, path: /spec/w, value: x}"), mangled+"extra.yaml:5 ...becomes 9007199254740992"),
		"in a patch":     gives(patched(thing("x"), "{op: add, path: /spec/w, value: on}"), mangled+"kustomization.yaml:21 the unquoted on becomes true"),
		"install-config": gives(fixture.Hive("a").Append(configFile, "    userTags: {account: 012345670123}\n"), mangled+"install-config.yaml:21"),
		"Customization": gives(fixture.Hive("a").With(fixture.Customization("c", "  installConfigPatches: [{op: add, path: /v, value: 4.20}]")),
			"warning scalar-mangled  customizations/c.yaml:5"),
	}.run(t)
}
