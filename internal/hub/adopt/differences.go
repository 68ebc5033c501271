package adopt

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/itchyny/gojq"

	"slipway.dev/slipway"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// ignoreRule is an entry of ignoreDifferences.
type ignoreRule struct {
	// group and kind are globs. An empty namespace or name is any.
	group, kind, namespace, name string
	// Each deletion removes a field from an object.
	deletions []*gojq.Code
}

// readIgnoreRules returns the rules of slipway's ApplicationSet on the hub, or else of the one that `slipway install`
// prints.
func readIgnoreRules(own object.Set) ([]ignoreRule, error) {
	if len(own) == 0 {
		text, err := fs.ReadFile(slipway.Manifests(), "kustomize/argocd/applicationset.yaml")
		if err != nil {
			return nil, err
		}
		own = object.Set{object.Parse(text)}
	}
	var all []ignoreRule
	for _, entry := range own[0].Maps("spec", "template", "spec", "ignoreDifferences") {
		d := ignoreRule{group: entry.String("group"), kind: entry.String("kind"), namespace: entry.String("namespace"), name: entry.String("name")}
		for _, expression := range expressions(entry) {
			query, err := gojq.Parse("del(" + expression + ")")
			var code *gojq.Code
			if err == nil {
				code, err = gojq.Compile(query)
			}
			if err != nil {
				return nil, exit.Inputf("the ignoreDifferences of %s has %q: %v", own[0].ID(), expression, err)
			}
			d.deletions = append(d.deletions, code)
		}
		all = append(all, d)
	}
	return all, nil
}

// expressions returns an entry's paths, including its JSON pointers, as jq expressions.
func expressions(entry object.Object) []string {
	var all []string
	for _, expression := range entry.List("jqPathExpressions") {
		all = append(all, fmt.Sprint(expression))
	}
	for _, pointer := range entry.List("jsonPointers") {
		if text, _ := pointer.(string); len(text) > 1 && text[0] == '/' {
			filters := []string{"."}
			for _, step := range object.Steps(text) {
				filters = append(filters, fmt.Sprintf(`if type == "array" then .[%[1]s | tonumber] else .[%[1]s] end`, asJSON(step)))
			}
			all = append(all, strings.Join(filters, " | "))
		}
	}
	return all
}

func (d ignoreRule) matches(id object.ID) bool {
	group, _ := path.Match(d.group, id.Kind.Group) // a bad glob matches nothing
	kind, _ := path.Match(d.kind, id.Kind.Name)
	return group && kind && (d.namespace == "" || d.namespace == id.Namespace) && (d.name == "" || d.name == id.Name)
}

// keepIgnored returns what Argo CD applies under RespectIgnoreDifferences: the target, with the live values of the
// ignored fields.
func keepIgnored(ctx context.Context, ignoreRules []ignoreRule, id object.ID, target, live object.Object) ([]byte, error) {
	var deletions []*gojq.Code
	for _, d := range ignoreRules {
		if d.matches(id) {
			deletions = append(deletions, d.deletions...)
		}
	}
	if len(deletions) == 0 {
		return yamltext.ToJSON(target), nil
	}
	whole := yamltext.ToJSON(live)
	ignored, err := jsonpatch.CreateMergePatch(deleteFields(ctx, deletions, whole), whole)
	if err != nil {
		return nil, err
	}
	return jsonpatch.MergePatch(deleteFields(ctx, deletions, yamltext.ToJSON(target)), ignored)
}

// deleteFields applies the deletions to a JSON document. Like Argo CD, it skips one that fails or takes more than a
// second.
func deleteFields(ctx context.Context, deletions []*gojq.Code, document []byte) []byte {
	var value any
	_ = json.Unmarshal(document, &value) // it has just been written
	for _, code := range deletions {
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		result, _ := code.RunWithContext(ctx, value).Next()
		cancel()
		if rest, ok := result.(map[string]any); ok {
			value = rest
		}
	}
	return yamltext.ToJSON(value)
}
