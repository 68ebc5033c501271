package suggest

import (
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

var wordOrNumber = regexp.MustCompile(`\pL+|\d+`)

// Typo reports whether two names are so alike that one must be meant for the other: they differ only in letter case and
// punctuation, or by one slip in a word. Unlike Nearest, it distinguishes the names of a series, such as prod-1 and prod-2.
func Typo(a, b string) bool {
	as, bs := wordOrNumber.FindAllString(strings.ToLower(a), -1), wordOrNumber.FindAllString(strings.ToLower(b), -1)
	if len(as) > 0 && strings.Join(as, "") == strings.Join(bs, "") {
		return true
	}
	slips := 0
	return slices.EqualFunc(as, bs, func(x, y string) bool {
		if x != y {
			slips++
		}
		return x == y || isSlip(x, y)
	}) && slips == 1
}

// isSlip reports whether two words differ by one letter, or by a swap of two. Short words must also start alike,
// because many of them are one letter apart.
func isSlip(a, b string) bool {
	const shortest, long, longest = 3, 6, 256
	shorter := min(len(a), len(b))
	if shorter < shortest || shorter > longest || a[0] <= '9' || shorter < long && a[0] != b[0] {
		return false
	}
	i := 0
	for i < shorter-2 && a[i] == b[i] {
		i++
	}
	swapped := a[:i] + a[i+1:i+2] + a[i:i+1] + a[i+2:]
	return swapped == b || levenshtein.ComputeDistance(a, b) == 1
}
