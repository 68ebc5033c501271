package kustomize

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"sigs.k8s.io/kustomize/kyaml/utils"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/repo/kustomization"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// setByTransformer returns the line of a kustomization's own setting that gave the field its value.
func (t *tracer) setByTransformer(k *yaml.Node) (int, bool) {
	if len(t.field) == 0 {
		return 0, false
	}
	if line, ok := t.setByReplacement(yamltext.Items(yamltext.At(k, "replacements"))); ok {
		return line, true
	}
	value, key := t.valueAt(len(t.field)), t.field[len(t.field)-1]
	text, _ := value.(string)
	var candidates []*yaml.Node
	keep := func(n *yaml.Node, matches func(s, part string) bool) {
		if n != nil && n.Value != "" && matches(text, n.Value) {
			candidates = append(candidates, n)
		}
	}
	equal := func(a, b string) bool { return a == b }
	switch pointer := object.Pointer(t.field...); {
	case key == "image":
		for _, image := range yamltext.Items(yamltext.At(k, "images")) {
			if strings.HasPrefix(text, cmp.Or(yamltext.StringAt(image, "newName"), yamltext.StringAt(image, "name"))) {
				keep(yamltext.At(image, "newName"), strings.HasPrefix)
				keep(yamltext.At(image, "newTag"), strings.HasSuffix)
				keep(yamltext.At(image, "digest"), strings.HasSuffix)
			}
		}
	case pointer == "/spec/replicas":
		for _, entry := range yamltext.Items(yamltext.At(k, "replicas")) {
			if count := yamltext.At(entry, "count"); count != nil && similarity(count, value) > 0 && t.isNamed(yamltext.StringAt(entry, "name")) {
				candidates = append(candidates, count)
			}
		}
	case pointer == "/metadata/namespace", pointer == "/metadata/name" && t.final.Kind().IsNamespace(),
		key == "namespace" && !t.isAsWritten():
		keep(yamltext.At(k, "namespace"), equal)
	case key == "name" && !t.isAsWritten():
		keep(yamltext.At(k, "namePrefix"), strings.HasPrefix)
		keep(yamltext.At(k, "nameSuffix"), strings.Contains) // a hash may follow
	}
	if len(candidates) == 0 {
		return 0, false
	}
	return candidates[len(candidates)-1].Line, true
}

// isAsWritten reports whether the field has the value that the object's own file gives it.
func (t *tracer) isAsWritten() bool {
	written := yamltext.At(t.doc, t.pathIn(t.doc, 0)...)
	return written != nil && similarity(written, t.valueAt(len(t.field))) > 0
}

// isNamed reports whether a pattern matches the object's name, as it is written or as it is rendered.
func (t *tracer) isNamed(pattern string) bool {
	return matches(pattern, t.final.Name()) || matches(pattern, yamltext.StringAt(t.doc, "metadata", "name"))
}

// setByReplacementIn looks in a file of replacements, or in the configuration of a ReplacementTransformer.
func (t *tracer) setByReplacementIn(p kustomization.Source) (int, bool) {
	if p.Role != kustomization.Plugin && p.Role != kustomization.Settings || isKustomization(p) {
		return 0, false
	}
	var replacements []*yaml.Node
	for _, doc := range p.Docs {
		replacements = slices.Concat(replacements, []*yaml.Node{doc}, yamltext.Items(doc), yamltext.Items(yamltext.At(doc, "replacements")))
	}
	return t.setByReplacement(replacements)
}

func (t *tracer) setByReplacement(replacements []*yaml.Node) (int, bool) {
	for _, replacement := range slices.Backward(replacements) {
		for _, target := range yamltext.Items(yamltext.At(replacement, "targets")) {
			if !t.selectedBy(yamltext.At(target, "select")) ||
				slices.ContainsFunc(yamltext.Items(yamltext.At(target, "reject")), t.selectedBy) {
				continue
			}
			paths := yamltext.Items(yamltext.At(target, "fieldPaths"))
			if len(paths) == 0 && t.isAtOrBelow("metadata.name") {
				return target.Line, true
			}
			if i := slices.IndexFunc(paths, func(path *yaml.Node) bool { return t.isAtOrBelow(path.Value) }); i >= 0 {
				return paths[i].Line, true
			}
		}
	}
	return 0, false
}

func (t *tracer) selectedBy(selector *yaml.Node) bool {
	at := func(key string) string { return yamltext.StringAt(selector, key) }
	return selector != nil && matches(at("kind"), t.final.Kind().Name) && matches(at("group"), t.final.Kind().Group) &&
		t.isNamed(at("name")) && selects(at("labelSelector"), t.final.Labels()) &&
		selects(at("annotationSelector"), t.final.Strings("metadata", "annotations"))
}

// isAtOrBelow reports whether a replacement's field path, such as spec.pools.[name=a].replicas, covers the field.
func (t *tracer) isAtOrBelow(fieldPath string) bool {
	steps := utils.SmarterPathSplitter(fieldPath, ".")
	if len(steps) > len(t.field) {
		return false
	}
	for i, step := range steps {
		key, want, byValue := strings.Cut(strings.Trim(step, "[]"), "=")
		_, notIndex := strconv.Atoi(t.field[i])
		item := t.valueAt(i + 1)
		if key != "" {
			item = object.At(item, key)
		}
		text, _ := item.(string)
		if step != t.field[i] && (notIndex != nil || step != "*" && (!byValue || !matches(want, text))) {
			return false
		}
	}
	return true
}
