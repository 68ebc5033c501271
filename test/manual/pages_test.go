package manual_test

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/test/fixture"
)

func pages(t *testing.T) fixture.Files {
	t.Helper()
	all := fixture.Files{}
	for _, pattern := range []string{"*.md", "docs/*.md", "examples/*/*.md", "test/*/*.md"} {
		names, err := filepath.Glob(filepath.Join(fixture.Root(t, "."), pattern))
		fixture.Must(t, err)
		for _, name := range names {
			text, err := os.ReadFile(name)
			fixture.Must(t, err)
			relative, err := filepath.Rel(fixture.Root(t, "."), name)
			fixture.Must(t, err)
			all[relative] = string(text)
		}
	}
	return all
}

// anchors returns the anchors that a forge generates from the headings of a page.
func anchors(page string) []string {
	var all []string
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)$`).FindAllStringSubmatch(page, -1) {
		all = append(all, strings.ReplaceAll(regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return all
}

func TestLinksResolve(t *testing.T) {
	all := pages(t)
	for name, text := range all {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`).FindAllStringSubmatch(text, -1) {
			target, anchor := name, link[2]
			if link[1] != "" {
				target = path.Join(path.Dir(name), link[1])
			}
			if _, err := os.Stat(fixture.Root(t, target)); err != nil || anchor != "" && !slices.Contains(anchors(all[target]), anchor) {
				t.Errorf("%s links to %s#%s, which is not there", name, target, anchor)
			}
		}
		if strings.HasPrefix(name, "docs/") && !strings.Contains(all["README.md"], "("+name+")") {
			t.Errorf("the README does not list %s", name)
		}
	}
}

func TestEveryPhaseAndConditionIsExplained(t *testing.T) {
	var names []string
	for _, phase := range v1alpha1.Phases() {
		names = append(names, string(phase))
	}
	for _, source := range fixture.Read(t, fixture.Root(t, "apis/v1alpha1")) {
		for _, constant := range regexp.MustCompile(`\b(?:Condition\w+|Run\w+ +RunResult) += "(\w+)"`).FindAllStringSubmatch(source, -1) {
			names = append(names, constant[1])
		}
	}
	if !slices.Contains(names, v1alpha1.ConditionStalled) {
		t.Fatalf("the conditions were not found among %v", names)
	}
	page := pages(t)["docs/status.md"]
	for _, name := range names {
		if !regexp.MustCompile("(?m)^\\|.*`" + name + "`").MatchString(page) {
			t.Errorf("no table of docs/status.md has %s", name)
		}
	}
}
