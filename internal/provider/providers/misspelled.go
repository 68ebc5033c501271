package providers

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/text/suggest"
)

// listed are the kinds that the providers list by name. It never changes.
var listed = KindsWhere(func(kind provider.Kind) bool { return !strings.HasPrefix(kind.Name, "*") })

// Listed reports whether a provider lists a kind by name.
func Listed(kind object.Kind) bool { return slices.Contains(listed, kind) }

// Meant returns the provider's kind that a kind is a misspelling of, and whether there is one.
func Meant(kind object.Kind) (object.Kind, bool) {
	if Listed(kind) {
		return object.Kind{}, false
	}
	kind = object.Kind{Group: norm.NFKC.String(kind.Group), Name: norm.NFKC.String(kind.Name)} // full-width letters
	for _, near := range []func(object.Kind) bool{
		func(known object.Kind) bool { return kind.Group == known.Group },
		func(known object.Kind) bool { return nearGroup(kind.Group, known.Group) },
		// Many projects have a Cluster or a NodePool, but one provider's group has none of another's.
		// With a prefix it is another project's, such as VCluster among the infrastructure kinds.
		func(known object.Kind) bool {
			prefixed := kind.Name != known.Name && strings.HasSuffix(kind.Name, known.Name)
			return kinds[kind.Group] != nil && !prefixed && (IsCluster(known) || IsPool(known))
		},
	} {
		for _, known := range listed {
			longer := len(kind.Name) - len(known.Name) // the cheapest test comes first
			if longer >= -1 && longer <= 1 && near(known) && suggest.Typo(kind.Name, known.Name) {
				return known, true
			}
		}
	}
	return object.Kind{}, false
}

// nearGroup reports whether a group is left out, is a few letters from a provider's, or is cut short.
func nearGroup(group, known string) bool {
	const slips = 3
	first, _, _ := strings.Cut(known, ".")
	group = strings.ToLower(group)
	return group == "" || strings.HasPrefix(known, group+".") || first != "cluster" && group == first+".io" ||
		len(group) <= len(known)+slips && levenshtein.ComputeDistance(group, known) <= slips
}
