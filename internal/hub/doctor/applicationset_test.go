package doctor

import (
	"testing"

	"slipway.dev/slipway/internal/object"
)

func TestSourceReposAreReadAsArgoCDDoes(t *testing.T) {
	const https = "https://git.example.com/platform/fleet.git"
	for _, c := range []struct {
		url      string
		patterns []any
		want     bool
	}{
		{https, []any{"*"}, true},
		{https, []any{"**"}, true},
		{https, []any{"https://git.example.com/*"}, false},
		{https, []any{"https://git.example.com/**"}, true},
		{https, []any{"https://git.example.com/plat**"}, true},
		{https, []any{"https://git.example.com/other**"}, false},
		{https, []any{"*", "!https://git.example.com/platform/*"}, false},
		{"git@git.example.com:platform/fleet.git", []any{"ssh://git@git.example.com/platform/*"}, true},
		{"ssh://git@git.example.com/platform/fleet", []any{"git@git.example.com:Platform/fleet.git"}, true},
	} {
		project := object.Object{"spec": map[string]any{"sourceRepos": c.patterns}}
		if got := permits(project, c.url); got != c.want {
			t.Errorf("%v permits %s: got %v", c.patterns, c.url, got)
		}
	}
}
