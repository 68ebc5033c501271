// Package migrate_test uses `slipway migrate` through its command line, with Cluster API's own converters as the truth.
package migrate_test

import (
	"encoding/json"
	"fmt"
	"math/rand"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	addons "sigs.k8s.io/cluster-api/api/addons/v1beta1"
	bootstrap "sigs.k8s.io/cluster-api/api/bootstrap/kubeadm/v1beta1"
	core "sigs.k8s.io/cluster-api/api/core/v1beta1"
	"sigs.k8s.io/randfill"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/capi"
	"slipway.dev/slipway/internal/yaml/yamltext"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

// randomSpec fills a kind's Go type, with values that its JSON form takes.
func randomSpec(t *testing.T, source capi.Source, seed int64) any {
	texts := []string{"a", "x y", "true", "4.20", "012", "a: b", "two\nlines\n", "#no", "${VAR}-x", "é", "", "- a"}
	typed := reflect.New(capi.Type(source))
	filler := randfill.NewWithSeed(seed).NilChance(0.3).NumElements(0, 2).MaxDepth(14).Funcs(
		func(s *string, c randfill.Continue) { *s = texts[c.Intn(len(texts))] },
		func(m *map[string]string, c randfill.Continue) { // no key has a line break
			*m = map[string]string{}
			for range c.Intn(4) {
				(*m)[texts[c.Intn(6)]] = texts[c.Intn(len(texts))]
			}
		},
		func(m *map[string]bool, c randfill.Continue) { *m = map[string]bool{texts[c.Intn(6)]: c.Bool()} },
		func(d *metav1.Duration, c randfill.Continue) {
			d.Duration = time.Duration(c.Intn(4)) * 750 * time.Millisecond * time.Duration(1+c.Intn(2)*999)
		},
		func(at *metav1.Time, c randfill.Continue) { at.Time = time.Unix(1e9+c.Int63n(1e9), 0) },
		func(v *intstr.IntOrString, c randfill.Continue) {
			*v = []intstr.IntOrString{intstr.FromInt32(0), intstr.FromInt32(2), intstr.FromString("20%")}[c.Intn(3)]
		},
		func(v *apiextensionsv1.JSON, c randfill.Continue) {
			v.Raw = []byte([]string{`{"a":{},"b":false}`, `""`, `[]`, `7`}[c.Intn(4)])
		},
		func(v *bootstrap.BootstrapTokenString, _ randfill.Continue) {
			v.ID, v.Secret = "abcdef", "0123456789abcdef"
		},
		func(v *bootstrap.HostPathMount, c randfill.Continue) {
			c.FillNoCustom(v)
			v.HostPath = fmt.Sprint("/", c.Int63())
		},
		func(v *addons.ClusterResourceSetBindingSpec, c randfill.Continue) {
			c.FillNoCustom(v)
			v.Bindings = slices.DeleteFunc(v.Bindings, func(b *addons.ResourceSetBinding) bool { return b == nil })
		},
		// Upstream finds these items again by their path or name, so no two may share one.
		func(v *bootstrap.File, c randfill.Continue) { c.FillNoCustom(v); v.Path = fmt.Sprint("/", c.Int63()) },
		func(v *core.ClusterClassVariable, c randfill.Continue) {
			c.FillNoCustom(v)
			v.Name = fmt.Sprint("v", c.Int63())
		},
		func(v *core.JSONSchemaProps, c randfill.Continue) {
			v.Type, v.UniqueItems, v.Required = "object", c.Bool(), []string{"a"}
		},
	)
	spec := typed.Elem().FieldByName("Spec").Addr().Interface()
	filler.Fill(spec)
	text, err := json.Marshal(spec)
	fixture.Must(t, err)
	// A reference has a group and a version.
	text = regexp.MustCompile(`"apiVersion":"(\\.|[^"])*"`).ReplaceAll(text, []byte(`"apiVersion":"example.com/v1"`))
	value, err := yamltext.FromJSON(text)
	fixture.Must(t, err)
	return value
}

// write returns YAML in a random style, with comments here and there.
func write(t *testing.T, o object.Object, random *rand.Rand) (text string, comments []string) {
	node := yamltext.NodeOf(map[string]any(o))
	var decorate func(n *yaml.Node, depth int)
	decorate = func(n *yaml.Node, depth int) {
		if depth > 1 && n.Kind != yaml.ScalarNode && random.Intn(8) == 0 {
			n.Style = yaml.FlowStyle
			return
		}
		for i := 0; n.Kind == yaml.MappingNode && i < len(n.Content); i += 2 {
			comment := fmt.Sprintf("# note %d.", len(comments))
			if value := n.Content[i+1]; random.Intn(6) == 0 {
				n.Content[i].HeadComment, comments = comment, append(comments, comment)
			} else if random.Intn(6) == 0 && value.Kind == yaml.ScalarNode && !strings.Contains(value.Value, "\n") {
				value.LineComment, comments = comment, append(comments, comment)
			}
		}
		for _, child := range n.Content {
			decorate(child, depth+1)
		}
	}
	decorate(node, 0)
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	if encoder.SetIndent(2 + 2*random.Intn(2)); random.Intn(2) == 0 {
		encoder.CompactSeqIndent()
	}
	fixture.Must(t, encoder.Encode(node))
	return out.String(), comments
}

func expectConverted(t *testing.T, old, got object.Object) {
	t.Helper()
	want, err := capi.Convert(old)
	fixture.Must(t, err)
	if path, differs := capi.Differs(map[string]any(got), map[string]any(want)); differs {
		t.Fatalf("%s differs at %v from upstream's conversion. Got\n%s\nwant\n%s", old.ID(), path, got.YAML(), want.YAML())
	}
}

func TestRandomObjectsOfEveryKindBecomeWhatUpstreamMakesOfThem(t *testing.T) {
	t.Parallel()
	if kinds := len(capi.Kinds()); kinds != 17 {
		t.Fatalf("%d kinds", kinds)
	}
	for _, source := range capi.Sources() {
		t.Run(source.Name+"."+source.Version, func(t *testing.T) {
			t.Parallel()
			for seed := range int64(40) {
				old := object.New(object.ID{Kind: source.Kind, Namespace: "ns", Name: "x"}, source.Version)
				old["spec"] = randomSpec(t, source, seed)
				text, comments := write(t, old, rand.New(rand.NewSource(seed)))
				out := drive.RunWith(t, nil, text, "migrate", "-")
				if out.Code != 0 {
					t.Fatalf("seed %d: %s\n%s", seed, regexp.MustCompile(`(?m)^.*\[capi-lossy\]\n+`).ReplaceAllString(out.Stderr, ""), text)
				}
				expectConverted(t, old, object.Parse([]byte(out.Stdout)))
				for _, comment := range comments {
					if strings.Count(out.Stdout, comment) != 1 {
						t.Fatalf("seed %d: %q is not there once in\n%s", seed, comment, out.Stdout)
					}
				}
				if again := drive.RunWith(t, nil, out.Stdout, "migrate", "-"); again.Stdout != out.Stdout || again.Stderr != "" {
					t.Fatalf("seed %d: a second run gives %s\n%s", seed, again.Stderr, again.Stdout)
				}
			}
		})
	}
}
