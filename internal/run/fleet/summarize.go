package fleet

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strconv"
	"strings"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// Items describes sorted objects, in their order.
func Items(objects *object.Index) []Item {
	vital, owners, names := providers.Vital(objects.All), providers.DirectOwners(objects), FileNames(objects.All)
	items, clusters := make([]Item, len(objects.All)), providers.Clusters(objects.All)
	imported := len(clusters) > 0 && providers.Imports(clusters[0].Kind()) // a folder's clusters are all imported, or none is
	for i, o := range objects.All {
		id := o.ID()
		items[i] = Item{ID: id, File: names[i], Digest: digest(o), Vital: vital[id], Of: owners[id], Needs: providers.Needs(o)}
		items[i].Imported = imported && providers.Imports(id.Kind)
		if len(clusters) == 0 {
			items[i].Refers = References(o)
		}
		if secret, ok := o.Provides(); ok && secret != id {
			items[i].Makes = secret
		}
		if id.Kind == object.CRD {
			items[i].Defines.Kind = object.Kind{Group: o.String("spec", "group"), Name: o.String("spec", "names", "kind")}
		}
	}
	return items
}

// References returns the objects that these refer to.
func References(objects ...object.Object) []object.ID {
	var ids []object.ID
	for _, o := range objects {
		for _, ref := range providers.References(o) {
			ids = append(ids, ref.To)
		}
	}
	slices.SortFunc(ids, object.ID.Compare)
	return slices.Compact(ids)
}

// OtherLabels returns the labels of a folder's clusters, apart from those of the one that it is named after.
func OtherLabels(objects *object.Index, clusters object.Set, own map[string]string) []map[string]string {
	var all []map[string]string
	for _, o := range clusters {
		labels := providers.ClusterLabels(objects, clusters, o)
		if labels[v1alpha1.LabelName] != own[v1alpha1.LabelName] || labels[v1alpha1.LabelKind] != own[v1alpha1.LabelKind] {
			all = append(all, labels)
		}
	}
	return all
}

func digest(o object.Object) string {
	if o.Kind().ClusterScoped() {
		metadata := maps.Clone(o.Map("metadata"))
		delete(metadata, "namespace")
		o = maps.Clone(o)
		o["metadata"] = map[string]any(metadata)
	}
	return ShortHash(yamltext.ToJSON(o))
}

// ShortHash returns a 12-digit hash of data.
func ShortHash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:6])
}

// FileNames returns kind-name.yaml for each object. To keep two names apart it adds the namespace,
// then the group, then a number.
func FileNames(objects object.Set) []string {
	names := make([]string, len(objects))
	for i, o := range objects {
		names[i] = fileStem(o.Kind().Name + "-" + o.Name())
	}
	for _, more := range []func(i int) string{
		func(i int) string { return objects[i].Namespace() },
		func(i int) string { return objects[i].Kind().Group },
		strconv.Itoa,
	} {
		count := map[string]int{}
		for _, name := range names {
			count[name]++
		}
		for i, name := range names {
			if count[name] > 1 {
				names[i] = name + "_" + fileStem(more(i))
			}
		}
	}
	for i := range names {
		names[i] = strings.TrimRight(names[i], "_") + ".yaml"
	}
	return names
}

// fileStem is safe on every file system, and has no underscore. In lower case it cannot end in Chart,
// which would make Argo CD take the folder for a Helm chart.
func fileStem(text string) string {
	const longest = 80
	stem := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' || r == '.' {
			return r
		}
		return '-'
	}, strings.ToLower(text))
	if len(stem) > longest {
		return stem[:longest-13] + "-" + ShortHash([]byte(text))
	}
	return stem
}
