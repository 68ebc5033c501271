package object

import (
	"cmp"
	"encoding/base64"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// InstallConfigKey is the key under which a Secret holds an OpenShift install-config.
const InstallConfigKey = "install-config.yaml"

// dataFields returns the field of a Secret or ConfigMap that holds plain text, which wins, and the one that holds base64.
func (o Object) dataFields() (plain, encoded string) {
	if o.Kind() == ConfigMap {
		return "data", "binaryData"
	}
	return "stringData", "data"
}

// DataKeys returns the keys of a Secret or ConfigMap, sorted.
func (o Object) DataKeys() []string {
	plain, encoded := o.dataFields()
	return KeysOf(o.Map(plain), o.Map(encoded))
}

// DataPath returns the path of a key of a Secret or ConfigMap.
func (o Object) DataPath(key string) []string {
	plain, encoded := o.dataFields()
	if o.Get(plain, key) != nil {
		return []string{plain, key}
	}
	return []string{encoded, key}
}

// Data returns the decoded value under a key of a Secret or ConfigMap. It is not there if its base64 is broken.
func (o Object) Data(key string) ([]byte, bool) {
	path := o.DataPath(key)
	text, ok := o.Get(path...).(string)
	if plain, _ := o.dataFields(); !ok || path[0] == plain {
		return []byte(text), ok
	}
	data, err := base64.StdEncoding.DecodeString(text)
	return data, err == nil
}

// SetData replaces the value under a key, in the field where it is.
func (o Object) SetData(key string, data []byte) {
	path := o.DataPath(key)
	if plain, _ := o.dataFields(); path[0] == plain {
		o.Set(string(data), path...)
		return
	}
	o.Set(base64.StdEncoding.EncodeToString(data), path...)
}

// Provides returns the Secret that o is, or that a controller makes from it.
func (o Object) Provides() (ID, bool) {
	var name string
	switch kind := o.Kind(); kind {
	case Secret, Kind{"bitnami.com", "SealedSecret"}, Kind{"onepassword.com", "OnePasswordItem"}:
		name = o.Name()
	case Kind{GroupExternalSecret, "ExternalSecret"}:
		name = cmp.Or(o.String("spec", "target", "name"), o.Name())
	case Kind{"cert-manager.io", "Certificate"}:
		name = o.String("spec", "secretName")
	default:
		if kind.Group == "secrets.hashicorp.com" {
			name = o.String("spec", "destination", "name")
		}
	}
	return ID{Secret, o.Namespace(), name}, name != ""
}

// ProvidedKeys returns the keys of the Secret or ConfigMap that o is or produces, if they can be known from o alone.
func (o Object) ProvidedKeys() ([]string, bool) {
	switch kind := o.Kind(); {
	case kind == Secret || kind == ConfigMap:
		return o.DataKeys(), true
	case kind.Name == "SealedSecret":
		return slices.AppendSeq(slices.Sorted(maps.Keys(o.Map("spec", "encryptedData"))),
			maps.Keys(o.Map("spec", "template", "data"))), true
	case kind.Name == "ExternalSecret":
		template := o.Map("spec", "target", "template")
		keys := slices.Sorted(maps.Keys(template.Map("data")))
		if len(keys) > 0 && template.String("mergePolicy") != "Merge" {
			return keys, template["templateFrom"] == nil
		}
		for _, entry := range o.Maps("spec", "data") {
			keys = append(keys, entry.String("secretKey"))
		}
		return keys, o.Get("spec", "dataFrom") == nil && template["templateFrom"] == nil &&
			o.String("spec", "target", "creationPolicy") != "Merge"
	default:
		return nil, false
	}
}

// Reference is an object and a path: the field that names it or, for a finding, a field in it.
type Reference struct {
	To   ID
	Path []string
}

// namesSecret reports whether a field names a Secret in Hive, HyperShift and the Cluster API providers.
// Endings, unlike a list of paths, also cover the platforms that they add.
func namesSecret(field string) bool {
	switch field = strings.ToLower(field); field {
	case "credentials", "credentialsref", "sshkey", "serviceaccountsigningkey", "activekey", "backupkey", "auditwebhook",
		"servingcertificate", "identityref", "tlsclientcert", "tlsclientkey", "bindpassword", "filedata":
		return true
	}
	return strings.HasSuffix(strings.TrimSuffix(strings.TrimSuffix(field, "ref"), "template"), "secret") ||
		strings.HasSuffix(field, "creds") && field != "creds"
}

// SecretRefs returns the Secrets that an object's spec names, in a fixed order.
func (o Object) SecretRefs() []Reference {
	var refs []Reference
	var walk func(value any, path []string)
	walk = func(value any, path []string) {
		switch v := value.(type) {
		case []any:
			for i, item := range v {
				walk(item, append(path, strconv.Itoa(i)))
			}
		case map[string]any:
			ref := Object(v)
			if ref.String("name") != "" && cmp.Or(ref.String("kind"), "Secret") == "Secret" && namesSecret(path[len(path)-1]) {
				to := ID{Secret, cmp.Or(ref.String("namespace"), o.Namespace()), ref.String("name")}
				refs = append(refs, Reference{to, append(slices.Clone(path), "name")})
			}
			for key, item := range v {
				walk(item, append(path, key))
			}
		}
	}
	walk(o["spec"], []string{"spec"})
	slices.SortFunc(refs, func(a, b Reference) int { return slices.Compare(a.Path, b.Path) })
	return refs
}
