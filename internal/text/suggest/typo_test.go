package suggest

import "testing"

func TestTypo(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"Prod", "prod"}: true, {"prod_east", "prod-east"}: true, {"prod1", "prod-1"}: true, {"prod-esat", "prod-east"}: true,
		{"oen", "one"}: true, {"cluster", "clusters"}: true, {"kustomizations", "customizations"}: true,
		{"prod-101", "prod-102"}: false, {"prod-a", "prod-b"}: false, {"prod-east", "prod-west"}: false, {"gone", "one"}: false,
		{"prod", "prod-east"}: false, {"*", "_"}: false,
	} {
		if got := Typo(pair[0], pair[1]); got != want {
			t.Errorf("Typo(%q) = %t", pair, got)
		}
	}
}
