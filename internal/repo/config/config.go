// Package config reads and validates slipway's own files in a config repo: slipway.yaml and the Customizations.
package config

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/labels"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/provider/hive/workdir"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/rollout"
	"slipway.dev/slipway/internal/run/rules"
	"slipway.dev/slipway/internal/text/suggest"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// File is the name of the optional configuration at the root of a repo.
const File = "slipway.yaml"

// Config is a repo's configuration, with the defaults filled in and its globs cleaned.
type Config struct {
	v1alpha1.FleetConfig
	// Patches are the Customizations, in the order in which they apply.
	Patches []Customization
	// Registered picks the clusters to register. It is nil without Registration.
	Registered labels.Selector
	// Rings are nil without Rollout.
	Rings []rollout.Ring
	// Sample is nil without InstallerSample.
	Sample workdir.Dir
	// SchemaFiles may hold CRDs.
	SchemaFiles []string
	// HubCRDs are the hub's, in a run on one. Load does not set them.
	HubCRDs map[string][]byte
	// Inputs are the paths that the configuration is read from. Shared are those of them that every folder depends on.
	Inputs, Shared []string

	top           *yaml.Node
	ringSelectors []labels.Selector
}

// Load reads the configuration. If there is an error among the findings, nothing can be rendered with it.
func Load(repo *source.Repo) (*Config, []finding.Finding, error) {
	cfg, findings, err := loadFleetConfig(repo)
	if err != nil || finding.HasError(findings) {
		return cfg, findings, err
	}
	files, err := repo.Files(cfg.Customizations)
	if err != nil {
		return nil, nil, err
	}
	files = slices.DeleteFunc(files, func(name string) bool { return name == File })
	cfg.Inputs = append(cfg.Inputs, files...)
	cfg.Patches, findings, err = loadCustomizations(repo, files)
	if err != nil {
		return nil, nil, err
	}
	// To pass over these would publish other clusters than a check of the working tree has shown.
	submodules, err := repo.Submodules(cfg.Customizations)
	if err != nil {
		return nil, nil, err
	}
	for _, name := range submodules {
		findings = append(findings, inSubmodule("customizations", name).WithHint("commit the files to this repo, or narrow the globs"))
	}
	if err := cfg.findSchemas(repo); err != nil {
		return nil, nil, err
	}
	missed, err := cfg.missedInputs(repo)
	if err != nil {
		return nil, nil, err
	}
	more, err := cfg.loadSample(repo)
	cfg.Inputs = append(cfg.Inputs, cfg.Shared...)
	return cfg, slices.Concat(findings, missed, more), err
}

func inSubmodule(what, name string) finding.Finding {
	return invalid("the globs for %s reach into a Git submodule, whose files are not part of the commit", what).At(name, 0)
}

// Line returns the line of a field of slipway.yaml, and 0 where there is no such file.
func (c *Config) Line(path ...string) int {
	line, _ := yamltext.Line(c.top, path...)
	return line
}

func loadFleetConfig(repo *source.Repo) (*Config, []finding.Finding, error) {
	cfg := &Config{Inputs: []string{File}}
	docs, findings, err := readConfigFile(repo)
	if len(docs) > 1 {
		findings = append(findings, invalid("%s holds more than one document", File).At(File, docs[1].Line).
			WithHint("Customizations go under customizations/"))
	}
	if len(docs) > 0 {
		d := &document{file: File, top: docs[0]}
		if cfg.top = d.top; decode(d, "FleetConfig", &cfg.FleetConfig) {
			cfg.validate(d)
		}
		findings = append(findings, d.findings...)
	}
	cfg.Schemas = cmp.Or(cfg.Schemas, "schemas")
	if cfg.Clusters == nil {
		cfg.Clusters = []string{"clusters/*"}
	}
	if cfg.Customizations == nil {
		cfg.Customizations = []string{"customizations/**"}
	}
	return cfg, findings, err
}

func readConfigFile(repo *source.Repo) ([]*yaml.Node, []finding.Finding, error) {
	if findings, err := misnamedConfigs(repo); err != nil || len(findings) > 0 {
		return nil, findings, err
	}
	if kind, err := repo.Kind(File); err != nil || kind == tree.Missing {
		return nil, nil, err
	}
	text, findings, err := repo.ReadYAML(File, finding.ConfigInvalid)
	return text.Docs, findings, err
}

// Consent returns every entry of destroy and release.
func (c *Config) Consent() []string { return slices.Concat(c.Destroy, c.Release) }

// Withdraw removes entries from destroy and release.
func (c *Config) Withdraw(entries []string) {
	listed := func(entry string) bool { return slices.Contains(entries, entry) }
	c.Destroy, c.Release = slices.DeleteFunc(c.Destroy, listed), slices.DeleteFunc(c.Release, listed)
}

var consent = regexp.MustCompile(`^[A-Z][A-Za-z0-9]*(/[^/\s]*)?/[^/\s]+(/[^/\s]+)?$`)

func (c *Config) validate(d *document) {
	for key, globs := range map[string][]string{
		"clusters": c.Clusters, "directories": c.Directories, "exclude": c.Exclude, "hub": c.Hub, "hold": c.Hold,
		"customizations": c.Customizations,
	} {
		for i := range globs {
			d.cleanGlob(field{key}.item(i), &globs[i])
		}
	}
	for key, entries := range map[string][]string{"destroy": c.Destroy, "release": c.Release} {
		for i, entry := range entries {
			if !consent.MatchString(entry) {
				d.report(field{key}.item(i), invalid("%q is not Kind/namespace/name", entry).
					WithHint("for example ClusterDeployment/old/old, or ManagedCluster/old for a kind with no namespace"))
			}
			if key == "release" && strings.Count(entry, "/") > 2 {
				d.report(field{key}.item(i), invalid("%q names a part of an object, which cannot be released", entry))
			}
			entries[i] = strings.Replace(entry, "//", "/", 1)
		}
	}
	for i, entry := range c.Release {
		if slices.Contains(c.Destroy, entry) {
			d.report(field{"release"}.item(i), invalid("%s is listed under both destroy and release", entry))
		}
	}
	for key, folder := range map[string]*string{"installerSample": &c.InstallerSample, "schemas": &c.Schemas} {
		if *folder != "" {
			d.cleanGlob(field{key}, folder)
		}
	}
	c.validateRegistration(d)
	c.validateRollout(d)
	c.validatePolicy(d)
}

func (c *Config) validatePolicy(d *document) {
	for id, severity := range c.Rules {
		at := field{"rules", id}
		switch finding.Severity(severity) {
		case finding.Error:
			d.knownRule(at, id)
		case finding.Warning, finding.Off:
			d.adjustableRule(at, id)
		default:
			d.report(at, invalid("the severity of %s must be error, warning or off", id))
		}
	}
	for i := range c.Waivers {
		at, w := field{"waivers"}.item(i), &c.Waivers[i]
		d.adjustableRule(at.key("rule"), w.Rule)
		d.cleanGlob(at.key("cluster"), &w.Cluster)
		if w.Field != "" && w.Field[0] != '/' {
			d.report(at.key("field"), invalid("a waiver's field is a JSON pointer, such as /spec/baseDomain"))
		}
	}
}

func (d *document) knownRule(at field, id string) provider.Rule {
	rule, ok := rules.Lookup(finding.RuleID(id))
	if !ok {
		d.report(at, invalid("there is no rule %q", id).WithHint("%s", suggest.DidYouMean(id, rules.IDs())))
	}
	return rule
}

func (d *document) adjustableRule(at field, id string) {
	if d.knownRule(at, id).Fixed {
		d.report(at, invalid("%s cannot be waived or lowered", id))
	}
}

func (d *document) cleanGlob(at field, glob *string) {
	clean, err := CleanGlob(*glob)
	if *glob = clean; err != nil {
		d.report(at, invalid("%s: %v", at, err))
	}
}

// CleanGlob returns a glob or path in the form that matching needs: ./a/ becomes a.
func CleanGlob(glob string) (string, error) {
	switch clean := path.Clean(glob); {
	case clean == ".":
		return "", fmt.Errorf("%q names no folder below the root of the repo", glob)
	case path.IsAbs(clean) || tree.Inside(clean, ".."):
		return "", fmt.Errorf("%q is not relative to the root of the repo, or leaves it", glob)
	case !doublestar.ValidatePattern(clean):
		return "", fmt.Errorf("%q is not a valid glob", glob)
	default:
		return clean, nil
	}
}
