package kustomization

import (
	"path"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
	"sigs.k8s.io/kustomize/api/types"

	"slipway.dev/slipway/internal/yaml/yamltext"
)

// Role is what kustomize does with a file.
type Role int

// The roles.
const (
	Resource Role = iota // objects, or a folder of them
	Plugin               // the configuration of generators or transformers, or a folder of it
	Patch
	Settings // YAML that configures kustomize: field specs, replacements
	Text     // an env file or an OpenAPI schema, which the walk does not parse
	Bytes    // embedded by a generator, byte for byte
)

// Reference is an entry of a kustomization or plugin configuration: a path, or YAML written inline.
type Reference struct {
	Text   string
	Role   Role
	Inline bool
	// Secret is set if the content ends up in a Secret.
	Secret bool
	// Generator and Key say where embedded bytes end up.
	Generator, Key string
	// Target is the selector of a patch, if it has one.
	Target *types.Selector
	// List and Index locate a patch in its kustomization, as in patches[2].
	List  string
	Index int
	// generates is set for an entry of generators, and afterCharts for all that kustomize applies after helmCharts.
	generates, afterCharts bool
	// written is the whole entry, with any key.
	written string
	// node is where the entry is written, if that was found.
	node *yaml.Node
}

type references struct {
	list []Reference
	// nodes are the scalars of the file that have not been matched to an entry, by their text.
	nodes       map[string][]*yaml.Node
	afterCharts bool
}

func newReferences(top *yaml.Node) *references {
	r := &references{nodes: map[string][]*yaml.Node{}}
	for n := range yamltext.Scalars(top) {
		r.nodes[n.Value] = append(r.nodes[n.Value], n)
	}
	return r
}

func (r *references) add(ref Reference, texts ...string) {
	for _, text := range texts {
		if text == "" {
			continue
		}
		if nodes := r.nodes[text]; len(nodes) > 0 {
			ref.node = nodes[0]
			if len(nodes) > 1 {
				r.nodes[text] = nodes[1:]
			}
		}
		ref.written, ref.Text, ref.Key = text, text, path.Base(text)
		if ref.Role == Bytes && strings.Count(text, "=") == 1 {
			ref.Key, ref.Text, _ = strings.Cut(text, "=")
		}
		ref.afterCharts = r.afterCharts
		r.list = append(r.list, ref)
	}
}

// addEither adds entries that may be a path or YAML.
func (r *references) addEither(ref Reference, texts ...string) {
	for _, text := range texts {
		ref.Inline = strings.Contains(text, "\n") || strings.HasPrefix(text, "{")
		r.add(ref, text)
	}
}

func (r *references) addPatch(p types.Patch, list string, index int) {
	ref := Reference{Role: Patch, Target: p.Target, List: list, Index: index}
	r.add(ref, p.Path)
	ref.Inline = true
	r.add(ref, p.Patch)
}

func (r *references) addGenerator(name string, sources types.KvPairSources, secret bool) {
	r.add(Reference{Role: Bytes, Secret: secret, Generator: name}, sources.FileSources...)
	r.add(Reference{Role: Text, Secret: secret}, sources.EnvSources...)
	r.add(Reference{Role: Text, Secret: secret}, sources.EnvSource)
}

// referencesOf lists what a kustomization reads, in the order in which kustomize applies it.
func referencesOf(k *types.Kustomization, top *yaml.Node) []Reference {
	r := newReferences(top)
	r.add(Reference{Role: Text}, k.OpenAPI["path"])
	r.add(Reference{Role: Resource}, k.Resources...)
	r.add(Reference{Role: Settings}, k.Configurations...)
	r.add(Reference{Role: Settings}, k.Crds...)
	for _, g := range k.ConfigMapGenerator {
		r.addGenerator(g.Name, g.KvPairSources, false)
	}
	for _, g := range k.SecretGenerator {
		r.addGenerator(g.Name, g.KvPairSources, true)
	}
	r.afterCharts = true
	r.addEither(Reference{Role: Plugin, generates: true}, k.Generators...)
	r.add(Reference{Role: Resource}, k.Components...)
	for i, p := range k.PatchesStrategicMerge { //nolint:staticcheck // deprecated, and still in use
		r.addEither(Reference{Role: Patch, List: "patchesStrategicMerge", Index: i}, string(p))
	}
	for i, p := range k.Patches {
		r.addPatch(p, "patches", i)
	}
	for i, p := range k.PatchesJson6902 { //nolint:staticcheck // likewise
		r.addPatch(p, "patchesJson6902", i)
	}
	for _, replacement := range k.Replacements {
		r.add(Reference{Role: Settings}, replacement.Path)
	}
	r.addEither(Reference{Role: Plugin}, k.Transformers...)
	r.addEither(Reference{Role: Plugin}, k.Validators...)
	return r.list
}

// builtinConfig has the fields by which kustomize's builtin plugins read files or take YAML.
type builtinConfig struct {
	types.KvPairSources
	Path           string                   `json:"path"`
	Patch          string                   `json:"patch"`
	Target         *types.Selector          `json:"target"`
	JSONOp         string                   `json:"jsonOp"`
	Paths          []string                 `json:"paths"`
	Patches        string                   `json:"patches"`
	TargetFilePath string                   `json:"targetFilePath"`
	Replacements   []types.ReplacementField `json:"replacements"`
}

func (c *builtinConfig) references(top *yaml.Node) []Reference {
	r := newReferences(top)
	isSecret := yamltext.StringAt(top, "kind") == "SecretGenerator"
	r.addGenerator(yamltext.StringAt(top, "metadata", "name"), c.KvPairSources, isSecret)
	r.addPatch(types.Patch{Path: c.Path, Patch: c.Patch, Target: c.Target}, "", 0)
	r.add(Reference{Role: Patch, Target: c.Target, Inline: true}, c.JSONOp, c.Patches)
	r.addEither(Reference{Role: Patch}, c.Paths...)
	r.add(Reference{Role: Settings}, c.TargetFilePath)
	for _, replacement := range c.Replacements {
		r.add(Reference{Role: Settings}, replacement.Path)
	}
	return r.list
}

var (
	urlLike = regexp.MustCompile(`(?i)^(git::|https?:|[a-z][a-z0-9+.-]*://)`)
	// scpLike matches the other forms that kustomize passes to git where it expects a folder.
	scpLike = regexp.MustCompile(`(?is)^([a-z][a-z0-9-]*(:[^@]*)?@[^/:]*|github\.com)[/:].*(/|\.git)`)
)

func (r Reference) remote() bool {
	if !strings.ContainsAny(r.Text, ":@") && !strings.HasPrefix(strings.ToLower(r.Text), "github.com") { // as for most
		return false
	}
	return urlLike.MatchString(r.Text) || r.takesFolder() && scpLike.MatchString(r.Text)
}

func (r Reference) takesFolder() bool { return r.Role == Resource || r.Role == Plugin }
