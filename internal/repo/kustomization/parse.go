package kustomization

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
	"sigs.k8s.io/kustomize/api/types"

	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// parsedFile is a file, or YAML written inline, that is parsed at most once.
type parsedFile struct {
	raw        []byte
	normalized func() []byte
	yaml       func() (yamltext.Text, *yamltext.Error)
	// kustomization parses it as a kustomization. Call it only after yaml has succeeded.
	kustomization func() (*kustomization, error)
}

type kustomization struct {
	*types.Kustomization
	top  *yaml.Node
	refs []Reference
}

func newParsedFile(raw []byte) *parsedFile {
	f := &parsedFile{raw: raw, normalized: sync.OnceValue(func() []byte { return yamltext.Normalize(raw) })}
	f.yaml = sync.OnceValues(func() (yamltext.Text, *yamltext.Error) {
		text, err := yamltext.ParseSource(f.normalized(), limit.OtherOutput)
		if err != nil && json.Valid(f.normalized()) {
			return text, nil // kustomize reads some files as JSON, which has no aliases
		}
		return text, err
	})
	f.kustomization = sync.OnceValues(func() (*kustomization, error) {
		k := &kustomization{Kustomization: &types.Kustomization{}}
		if text, _ := f.yaml(); len(text.Docs) > 0 {
			k.top = text.Docs[0]
		}
		err := k.decode(f.normalized())
		k.FixKustomization()
		k.refs = referencesOf(k.Kustomization, k.top)
		return k, err
	})
	return f
}

// decode fills kustomize's own type, so that the walk sees just what kustomize will, such as keys in any case.
// Plain YAML is not parsed again. After an error, the fields that could be decoded are set.
func (k *kustomization) decode(text []byte) error {
	if k.top == nil {
		return k.Unmarshal(text)
	}
	if value, ok := yamltext.PlainValue(k.top); ok {
		decoder := json.NewDecoder(bytes.NewReader(yamltext.ToJSON(value)))
		decoder.DisallowUnknownFields()
		if decoder.Decode(k.Kustomization) == nil {
			return nil
		}
	}
	err := k.Unmarshal(text)
	if err != nil {
		value, _ := yamltext.Value(k.top)
		_ = json.Unmarshal(yamltext.ToJSON(value), k.Kustomization)
	}
	return err
}

// References returns what the text of a kustomization refers to, in the order in which kustomize applies it.
// For an invalid kustomization, it returns the references that can be read.
func References(text []byte) []Reference {
	f := newParsedFile(text)
	if _, err := f.yaml(); err != nil {
		return nil
	}
	k, _ := f.kustomization()
	return k.refs
}

// file reads a resolved path. Files outside the root are cached for other walks.
func (w *Walk) file(name string) (*parsedFile, error) {
	if known, ok := w.walker.shared.Load(name); ok {
		return known.(*parsedFile), nil
	}
	raw, err := w.walker.repo.ReadFile(name)
	if err != nil {
		return nil, err
	}
	f := newParsedFile(raw)
	if !tree.Inside(name, w.Root) {
		w.walker.shared.Store(name, f)
	}
	return f, nil
}

var fieldInError = regexp.MustCompile(`unknown field "([^"]+)"|field \w+\.(?:\S+\.)?(\w+) of type`)

// lineOf returns the line of the field that an error from kustomize's decoder names.
func (k *kustomization) lineOf(err error) int {
	if m := fieldInError.FindStringSubmatch(err.Error()); m != nil {
		return k.lineOfText(m[1] + m[2])
	}
	return 0
}

// lineOfText returns the line of the first key or value with that text.
func (k *kustomization) lineOfText(text string) int {
	for n := range yamltext.Scalars(k.top) {
		if strings.EqualFold(n.Value, text) {
			return n.Line
		}
	}
	return 0
}
