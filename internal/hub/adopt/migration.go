package adopt

import (
	"encoding/json"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/object"
)

const lastApplied = "kubectl.kubernetes.io/last-applied-configuration"

// afterMigration returns an applied object without the fields that only a client-side apply has set. Argo CD's first
// server-side apply takes those over and applies again, which removes them. No single dry run shows that.
func afterMigration(applied, target object.Object) object.Object {
	// Nobody owns an object's name, nor the data that stringData turns into.
	data := map[string]any{}
	for key := range target.Map("stringData") {
		data["f:"+key] = map[string]any{}
	}
	kept := []object.Object{{"f:metadata": map[string]any{}, "f:data": data}}
	var taken []object.Object
	for _, entry := range applied.Maps("metadata", "managedFields") {
		fields := entry.Map("fieldsV1")
		clientSide := entry.String("manager") == "kubectl-client-side-apply" || fields.Map("f:metadata", "f:annotations", "f:"+lastApplied) != nil
		if clientSide && entry.String("operation") == "Update" && entry.String("apiVersion") == applied.APIVersion() {
			taken = append(taken, fields)
		} else {
			kept = append(kept, fields)
		}
	}
	migrated := object.Clone(map[string]any(applied)).(map[string]any)
	drop(migrated, taken, kept)
	return migrated
}

// drop removes from a value what is in the taken field sets and in none of the kept ones.
func drop(value any, taken, kept []object.Object) any {
	switch v := value.(type) {
	case map[string]any:
		for key, item := range v {
			if rest, stays := dropMember(item, "f:"+key, taken, kept); stays {
				v[key] = rest
			} else {
				delete(v, key)
			}
		}
	case []any:
		list := []any{}
		for _, item := range v {
			if rest, stays := dropMember(item, memberFor(item, taken), taken, kept); stays {
				list = append(list, rest)
			}
		}
		return list
	}
	return value
}

func dropMember(value any, member string, taken, kept []object.Object) (rest any, stays bool) {
	taken, kept = below(taken, member), below(kept, member)
	if len(taken) == 0 {
		return value, true
	}
	return drop(value, taken, kept), len(kept) > 0
}

func below(sets []object.Object, member string) []object.Object {
	var found []object.Object
	for _, set := range sets {
		if inner := set.Map(member); inner != nil {
			found = append(found, inner)
		}
	}
	return found
}

// memberFor returns a list item's name in the field sets: v: and its value, or k: and its keys.
func memberFor(item any, sets []object.Object) string {
	fields, _ := item.(map[string]any)
	for _, set := range sets {
		for member := range set {
			var keys map[string]any
			if text, keyed := strings.CutPrefix(member, "k:"); keyed && json.Unmarshal([]byte(text), &keys) == nil &&
				!slices.ContainsFunc(object.KeysOf(keys, nil), func(key string) bool { return asJSON(keys[key]) != asJSON(fields[key]) }) {
				return member
			}
		}
	}
	return "v:" + asJSON(item)
}
