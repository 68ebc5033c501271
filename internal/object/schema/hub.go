package schema

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/util/json"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// Hub holds a hub's CRDs, compressed, by Kind.group. It is the data of the ConfigMap that the controller writes for runs.
type Hub map[string][]byte

// Add adds what validation needs of a CRD, and may change crd.
func (h Hub) Add(crd object.Object) {
	if crd.Get("spec", "preserveUnknownFields") == true {
		return // its schema predates pruning, and does not list every field
	}
	delete(crd.Map("spec"), "conversion")
	for _, version := range crd.Maps("spec", "versions") {
		dropDescriptions(version.Map("schema", "openAPIV3Schema"))
	}
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(yamltext.ToJSON(map[string]any{"spec": crd["spec"]})) // a buffer takes everything
	_ = w.Close()
	h[definedKind(crd).String()] = packed.Bytes()
}

func dropDescriptions(schema object.Object) {
	if schema == nil {
		return
	}
	delete(schema, "description")
	for name := range schema.Map("properties") {
		dropDescriptions(schema.Map("properties", name))
	}
	dropDescriptions(schema.Map("items"))
	dropDescriptions(schema.Map("additionalProperties"))
}

// ReadHub reads the folder on which that ConfigMap is mounted. The folder may be missing.
func ReadHub(dir string) (Hub, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return Hub{}, nil
	}
	h := Hub{}
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), "..") { // the kubelet's own
			continue
		}
		if data, unread := os.ReadFile(filepath.Join(dir, e.Name())); unread == nil {
			h[e.Name()] = data
		} else {
			err = unread
		}
	}
	return h, err
}

// hubCRD is one of the hub's CRDs. Its definition is nil if the data is damaged.
type hubCRD struct {
	digest     func() [sha256.Size]byte
	definition func() *definition
}

func (h Hub) crds() map[string]hubCRD {
	crds := map[string]hubCRD{}
	for kind, packed := range h {
		crds[kind] = hubCRD{
			sync.OnceValue(func() [sha256.Size]byte { return sha256.Sum256(packed) }),
			sync.OnceValue(func() *definition { return unpack(packed) }),
		}
	}
	return crds
}

func unpack(packed []byte) *definition {
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil
	}
	var crd map[string]any
	if text, err := io.ReadAll(io.LimitReader(r, limit.SourceFile)); err != nil || json.Unmarshal(text, &crd) != nil {
		return nil
	}
	return newDefinition(crd, "")
}

// HubDigest returns a digest of the hub's CRDs for those of the kinds that the repo's files do not define, or "" if
// there are none.
func (s *Set) HubDigest(kinds []object.Kind) string {
	var digests []byte
	for _, kind := range slices.Compact(kinds) {
		if crd, onHub := s.hub[kind.String()]; onHub {
			if d, _, _ := s.inFiles(kind); d == nil { // For reports what cannot be read
				digest := crd.digest()
				digests = append(digests, digest[:]...)
			}
		}
	}
	if digests == nil {
		return ""
	}
	sum := sha256.Sum256(digests)
	return hex.EncodeToString(sum[:8])
}
