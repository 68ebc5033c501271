package installer

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"go.yaml.in/yaml/v3"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/hive"
	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/repo/patch"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// Load reads Customizations and Hive's ClusterDeploymentCustomizations, in the order given. Selectors and priorities play no part.
func Load(files []string) ([]config.Customization, []finding.Finding, error) {
	var all []config.Customization
	var findings []finding.Finding
	for _, file := range files {
		data, err := os.ReadFile(file)
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.EISDIR) {
			return nil, nil, exit.Usagef("-f %w", err)
		} else if err != nil {
			return nil, nil, err
		}
		text, fault := yamltext.Parse(yamltext.Normalize(data), limit.OtherOutput)
		if fault != nil {
			findings = append(findings, finding.FromYAML(finding.ConfigInvalid, file, fault))
			continue
		}
		before := len(all) + len(findings)
		for _, doc := range yamltext.Objects(text.Docs) {
			read := config.Customizations
			if yamltext.StringAt(doc, "kind") == hive.CustomizationKind.Name {
				read = fromHive
			}
			found, faults := read(file, []*yaml.Node{doc})
			all, findings = append(all, found...), append(findings, faults...)
		}
		if len(all)+len(findings) == before {
			findings = append(findings, finding.New(finding.ConfigInvalid,
				"there is no Customization or ClusterDeploymentCustomization").At(file, 0))
		}
	}
	return all, findings, nil
}

func fromHive(file string, docs []*yaml.Node) ([]config.Customization, []finding.Finding) {
	value, fault := yamltext.Value(docs[0])
	if fault != nil {
		return nil, []finding.Finding{finding.FromYAML(finding.ConfigInvalid, file, fault)}
	}
	lineOf := func(path []string) int {
		line, _ := yamltext.Line(docs[0], path...)
		return line
	}
	opsOf := func(entities []hive.Entity) []patch.Op {
		ops := make([]patch.Op, len(entities))
		for i, e := range entities {
			ops[i] = e.Op
			ops[i].File, ops[i].Line = file, lineOf(e.At.Path)
		}
		return ops
	}
	in := hive.ReadCustomization(value.(map[string]any))
	out := config.Customization{Name: in.ID.Name, File: file, InstallConfig: opsOf(in.InstallConfig)}
	for _, p := range in.Manifests {
		out.Manifests = append(out.Manifests, &patch.ForFiles{Glob: p.Glob, File: file, Line: lineOf(p.At.Path), Ops: opsOf(p.Entities)})
	}
	for i, f := range in.Findings {
		in.Findings[i] = f.At(file, lineOf(object.Steps(f.Field)))
	}
	return []config.Customization{out}, in.Findings
}
