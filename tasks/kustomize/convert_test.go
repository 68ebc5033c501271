package kustomize

import (
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"slipway.dev/slipway/internal/yaml/yamltext"
)

// Transformers leave nodes with any mix of tag, style and text. Wherever the short way applies, it has to agree with kustomize's.
func TestDirectEqualsKustomizesOwnConversion(t *testing.T) {
	parts := []string{"a", "0", "1", "-", ".", "true", "null", "no", "~", " ", "\n", "\t", "\r", ":", "#", "<<", "2024-01-02", "é", "\xff", "\u2028"}
	tags := []string{"", "", "!!str", "!!str", "!!int", "!!bool", "!!float", "!!null"}
	styles := []yaml.Style{0, 0, 0, yaml.DoubleQuotedStyle, yaml.SingleQuotedStyle, yaml.LiteralStyle, yaml.FoldedStyle, yaml.TaggedStyle}
	random, taken := rand.New(rand.NewPCG(3, 3)), 0
	scalar := func() *yaml.Node {
		n := &yaml.Node{Kind: yaml.ScalarNode, Tag: tags[random.IntN(len(tags))], Style: styles[random.IntN(len(styles))]}
		for range random.IntN(4) {
			n.Value += parts[random.IntN(len(parts))]
		}
		return n
	}
	for range 20000 {
		inner := &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{scalar(), scalar()}, Style: []yaml.Style{0, yaml.FlowStyle}[random.IntN(2)]}
		top := &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{{Kind: yaml.ScalarNode, Value: "data"}, inner}}
		got, ok := yamltext.PlainValue(top)
		if !ok {
			continue
		}
		taken++
		text, err := kyaml.NewRNode(top).MarshalJSON()
		if want, _ := yamltext.FromJSON(text); err != nil || !cmp.Equal(want, got) {
			t.Fatalf("%+v: %+v gives %#v, and kustomize %s, error %v", *inner.Content[0], *inner.Content[1], got, text, err)
		}
	}
	if taken < 1000 {
		t.Errorf("the short way applied only %d times", taken)
	}
}
