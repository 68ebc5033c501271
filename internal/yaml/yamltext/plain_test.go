package yamltext_test

import (
	"math/rand/v2"
	"reflect"
	"testing"

	kubeyaml "sigs.k8s.io/yaml"

	"slipway.dev/slipway/internal/yaml/yamltext"
)

// kustomize reads a kustomization as YAML 1.1.
func TestAPlainValueIsTheSameInYAML11(t *testing.T) {
	parts := []string{"y", "N", "no", "On", "OFF", "yes", "true", "Null", "~", "0", "1", "8", "_", ".", "-", "+", ":", "e", "0x", "0o", "0b", "=", "inf", "2024-01-02"}
	random, taken := rand.New(rand.NewPCG(1, 1)), 0
	scalar := func() (text string) {
		for range 1 + random.IntN(3) {
			text += parts[random.IntN(len(parts))]
		}
		quote := []string{"", "", "", "'"}[random.IntN(4)]
		return quote + text + quote
	}
	for range 20000 {
		source := []byte(scalar() + ": " + scalar() + "\n")
		text, fault := yamltext.Parse(source, 1000)
		if fault != nil {
			continue
		}
		got, ok := yamltext.PlainValue(text.Docs[0])
		if !ok {
			continue
		}
		taken++
		converted, err := kubeyaml.YAMLToJSON(source)
		if want, _ := yamltext.FromJSON(converted); err != nil || !reflect.DeepEqual(want, got) {
			t.Fatalf("%s gives %v, and in YAML 1.1 %s, error %v", source, got, converted, err)
		}
	}
	if taken < 1000 {
		t.Errorf("only %d values were plain", taken)
	}
}
