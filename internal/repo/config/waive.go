package config

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/rules"
	"slipway.dev/slipway/internal/yaml/yamledit"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// WriteWaivers adds a waiver to a repo's slipway.yaml for each finding that can have one, and says how many.
func WriteWaivers(dir tree.Folder, findings []finding.Finding) (int, error) {
	var waivers []string
	for _, f := range findings {
		if rule, _ := rules.Lookup(f.Rule); !rule.Fixed && cmp.Or(f.Cluster, f.File) != "" {
			waivers = append(waivers, finding.Waiver(f.Rule, cmp.Or(f.Cluster, f.File), f.Field))
		}
	}
	if slices.Sort(waivers); len(waivers) == 0 {
		return 0, nil
	}
	waivers = slices.Compact(waivers)
	repo := source.New(dir)
	name, _, _ := repo.Resolve(File)
	text, err := repo.ReadFile(File)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return 0, err
	}
	text, fault := withWaivers(text, waivers)
	if fault != nil {
		return 0, exit.Inputf("cannot add waivers to %s: %v", File, fault)
	}
	return len(waivers), dir.Apply(tree.Changes{Write: map[string][]byte{name: text}})
}

// withWaivers edits a configuration. Where it has no waivers yet, and they can go at its end, not a byte of it changes.
func withWaivers(text []byte, waivers []string) ([]byte, *yamltext.Error) {
	added := []byte("waivers:\n- " + strings.Join(waivers, "\n- ") + "\n")
	parsed, fault := yamltext.Parse(yamltext.Normalize(text), limit.OtherOutput)
	if fault != nil {
		return nil, fault
	}
	config, appended := map[string]any{"apiVersion": v1alpha1.APIVersion, "kind": "FleetConfig"}, text
	if len(parsed.Docs) > 0 {
		config = object.Parse(text)
	} else {
		appended = bytes.TrimLeft(slices.Concat(yamltext.Decode(text), []byte("\n"), yamltext.Marshal(config)), "\n")
	}
	if config == nil {
		return nil, &yamltext.Error{Message: "it is not one YAML map"}
	}
	config["waivers"] = slices.Concat(object.Object(config).List("waivers"), object.Parse(added).List("waivers"))
	appended = slices.Concat(bytes.TrimRight(appended, "\n"), []byte("\n"), added)
	switch {
	case !bytes.Contains(appended, []byte("\r")) && yamledit.StartsWith(appended, config):
		return appended, nil
	case len(parsed.Docs) == 0:
		return yamltext.Marshal(config), nil
	default:
		return yamledit.ReplaceFirst(text, parsed.Docs[0], config)
	}
}
