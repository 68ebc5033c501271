package kustomize

import (
	"path"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
	"sigs.k8s.io/kustomize/api/types"

	"slipway.dev/slipway/internal/yaml/yamltext"
)

// role is what kustomize does with a file.
type role int

const (
	asResource role = iota // objects, or a folder of them
	asPlugin               // the configuration of generators or transformers, or a folder of it
	asPatch
	asSettings // YAML that steers kustomize: field specs, replacements
	asText     // an env file or an OpenAPI schema, which is not for our YAML parser
	asBytes    // embedded by a generator, byte for byte
)

// reference is an entry of a kustomization or plugin configuration: a path, or YAML written inline.
type reference struct {
	text   string
	role   role
	inline bool
	// secret says that the content ends up in a Secret.
	secret bool
	// generator and key say where embedded bytes end up.
	generator, key string
	// target is the selector of a patch, if it has one.
	target *types.Selector
	// node is where the entry is written, if that was found.
	node *yaml.Node
}

type references struct {
	list []reference
	// nodes are the scalars of the file that have not been matched to an entry, by their text.
	nodes map[string][]*yaml.Node
}

func newReferences(top *yaml.Node) *references {
	r := &references{nodes: map[string][]*yaml.Node{}}
	for n := range yamltext.Scalars(top) {
		r.nodes[n.Value] = append(r.nodes[n.Value], n)
	}
	return r
}

func (r *references) add(ref reference, texts ...string) {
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
		if ref.text, ref.key = text, path.Base(text); ref.role == asBytes && strings.Count(text, "=") == 1 {
			ref.key, ref.text, _ = strings.Cut(text, "=")
		}
		r.list = append(r.list, ref)
	}
}

// addEither adds entries that may be a path or YAML.
func (r *references) addEither(as role, texts ...string) {
	for _, text := range texts {
		r.add(reference{role: as, inline: strings.Contains(text, "\n") || strings.HasPrefix(text, "{")}, text)
	}
}

func (r *references) addPatch(p types.Patch) {
	r.add(reference{role: asPatch, target: p.Target}, p.Path)
	r.add(reference{role: asPatch, target: p.Target, inline: true}, p.Patch)
}

func (r *references) addGenerator(name string, sources types.KvPairSources, secret bool) {
	r.add(reference{role: asBytes, secret: secret, generator: name}, sources.FileSources...)
	r.add(reference{role: asText, secret: secret}, sources.EnvSources...)
	r.add(reference{role: asText, secret: secret}, sources.EnvSource)
}

// referencesOf lists what a kustomization reads, in the order in which kustomize applies it.
func referencesOf(k *types.Kustomization, top *yaml.Node) []reference {
	r := newReferences(top)
	r.add(reference{role: asText}, k.OpenAPI["path"])
	r.add(reference{role: asResource}, k.Resources...)
	r.add(reference{role: asSettings}, k.Configurations...)
	r.add(reference{role: asSettings}, k.Crds...)
	for _, g := range k.ConfigMapGenerator {
		r.addGenerator(g.Name, g.KvPairSources, false)
	}
	for _, g := range k.SecretGenerator {
		r.addGenerator(g.Name, g.KvPairSources, true)
	}
	r.addEither(asPlugin, k.Generators...)
	r.add(reference{role: asResource}, k.Components...)
	for _, p := range k.PatchesStrategicMerge { //nolint:staticcheck // deprecated, and still in use
		r.addEither(asPatch, string(p))
	}
	for _, p := range k.Patches {
		r.addPatch(p)
	}
	for _, p := range k.PatchesJson6902 { //nolint:staticcheck // likewise
		r.addPatch(p)
	}
	for _, replacement := range k.Replacements {
		r.add(reference{role: asSettings}, replacement.Path)
	}
	r.addEither(asPlugin, k.Transformers...)
	r.addEither(asPlugin, k.Validators...)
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

func (c *builtinConfig) references(top *yaml.Node) []reference {
	r := newReferences(top)
	r.addGenerator(yamltext.StringAt(top, "metadata", "name"), c.KvPairSources, yamltext.StringAt(top, "kind") == "SecretGenerator")
	r.addPatch(types.Patch{Path: c.Path, Patch: c.Patch, Target: c.Target})
	r.add(reference{role: asPatch, target: c.Target, inline: true}, c.JSONOp, c.Patches)
	r.addEither(asPatch, c.Paths...)
	r.add(reference{role: asSettings}, c.TargetFilePath)
	for _, replacement := range c.Replacements {
		r.add(reference{role: asSettings}, replacement.Path)
	}
	return r.list
}

var (
	urlLike = regexp.MustCompile(`(?i)^(git::|https?:|[a-z][a-z0-9+.-]*://)`)
	// scpLike is what else kustomize would hand to git, if it stands where a folder may.
	scpLike = regexp.MustCompile(`(?is)^([a-z][a-z0-9-]*@[^/:]*|github\.com)[/:].*(/|\.git)`)
)

func (r reference) remote() bool {
	return urlLike.MatchString(r.text) || (r.role == asResource || r.role == asPlugin) && scpLike.MatchString(r.text)
}
