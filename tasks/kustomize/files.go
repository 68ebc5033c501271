package kustomize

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

// parsedFile is a file, or YAML written inline, with each reading of it made at most once.
type parsedFile struct {
	raw   []byte
	clean func() []byte
	yaml  func() (yamltext.Text, *yamltext.Error)
	// kustomization reads it as one. Call it only once yaml has found it safe.
	kustomization func() (*kustomization, error)
}

type kustomization struct {
	*types.Kustomization
	top  *yaml.Node
	refs []reference
}

func newParsedFile(raw []byte) *parsedFile {
	f := &parsedFile{raw: raw, clean: sync.OnceValue(func() []byte { return yamltext.Normalize(raw) })}
	f.yaml = sync.OnceValues(func() (yamltext.Text, *yamltext.Error) {
		text, fault := yamltext.Parse(f.clean(), limit.OtherOutput)
		if fault != nil && json.Valid(f.clean()) {
			return text, nil // kustomize reads some files as JSON, which has no aliases to fear
		}
		return text, fault
	})
	f.kustomization = sync.OnceValues(func() (*kustomization, error) {
		k := &kustomization{Kustomization: &types.Kustomization{}}
		if text, _ := f.yaml(); len(text.Docs) > 0 {
			k.top = text.Docs[0]
		}
		if err := k.decode(f.clean()); err != nil {
			return k, err
		}
		k.FixKustomization()
		k.refs = referencesOf(k.Kustomization, k.top)
		return k, nil
	})
	return f
}

// decode fills kustomize's own type, so that we vet just what it will see: it takes keys in any case, for one.
// Plain content has been parsed already. For anything else, and to word an error, its own reader is asked.
func (k *kustomization) decode(text []byte) error {
	if k.top != nil {
		if value, ok := direct(k.top); ok {
			decoder := json.NewDecoder(bytes.NewReader(yamltext.ToJSON(value)))
			if decoder.DisallowUnknownFields(); decoder.Decode(k.Kustomization) == nil {
				return nil
			}
		}
	}
	return k.Unmarshal(text)
}

// file reads a resolved path. What lies outside the folder being built is kept for the other folders.
func (s *survey) file(name string) (*parsedFile, error) {
	if known, ok := s.shared.Load(name); ok {
		return known.(*parsedFile), nil
	}
	raw, err := s.repo.ReadFile(name)
	if err != nil {
		return nil, err
	}
	f := newParsedFile(raw)
	if !tree.Inside(name, s.root) {
		s.shared.Store(name, f)
	}
	return f, nil
}

var fieldInError = regexp.MustCompile(`unknown field "([^"]+)"|field \w+\.(?:\S+\.)?(\w+) of type`)

// lineOf finds the field that an error of kustomize's reader names.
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
