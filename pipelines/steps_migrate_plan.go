package pipelines

import (
	"cmp"
	"context"
	"slices"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/capi"
	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/step"
	"slipway.dev/slipway/tasks/kustomize"
	"slipway.dev/slipway/tasks/migrate"
)

// PlanMigration migrates what the selected folders read. A base that they share with others migrates for those too, so their
// renders are proven and verified as well. It fails on a capi-manual, whose findings it still gives.
func (s Steps) PlanMigration(ctx context.Context, m *Migration, globs []string) ([]finding.Finding, error) {
	if !m.needsSource() {
		return nil, nil
	}
	state, err := s.Work.Load(step.FetchedMigration)
	if err != nil {
		return nil, err
	}
	repo := source.New(state.Source.Tree())
	cfg, findings, err := config.Load(repo)
	if err != nil || finding.HasError(findings) {
		return findings, cmp.Or(err, firstError(findings))
	}
	selected, _, err := cfg.Select(repo, globs)
	if err != nil {
		return nil, err
	} else if len(selected) == 0 {
		return nil, exit.Usagef("no folder of the config repo is selected")
	}
	paths, err := filesOf(repo, selected, cfg.Inputs)
	if err != nil {
		return nil, err
	}
	plan, err := Migrate(ctx, state.Source.Tree(), migrate.Scope{Paths: paths})
	if err != nil {
		return nil, err
	}
	configured, _, err := cfg.Select(repo, nil)
	m.Change.Files, m.Change.Losses, m.Objects = plan.Changes.Write, plan.Findings, migratedIn(plan, slices.Concat(selected, configured))
	return plan.Findings, cmp.Or(err, firstError(plan.Findings))
}

func firstError(findings []finding.Finding) error {
	if i := slices.IndexFunc(findings, finding.Finding.IsError); i >= 0 {
		return exit.Inputf("%s at %s:%d: %s", findings[i].Rule, findings[i].File, findings[i].Line, findings[i].Message)
	}
	return nil
}

// filesOf returns the files that folders read, and those among more. It returns no folder, which would stand for all that is in it.
func filesOf(repo *source.Repo, folders, more []string) ([]string, error) {
	builder, inputs := kustomize.NewBuilder(repo, ""), slices.Concat(folders, more)
	for _, folder := range folders {
		read, err := builder.Inputs(folder)
		if err != nil {
			return nil, err
		}
		inputs = append(inputs, read...)
	}
	return repo.InputFiles(inputs)
}

// migratedIn returns the v1beta2 objects of these folders. A base's own render never reaches the hub.
func migratedIn(plan *migrate.Plan, folders []string) (texts [][]byte) {
	kinds := capi.Kinds()
	for _, folder := range slices.Compact(slices.Sorted(slices.Values(folders))) {
		for _, o := range plan.Rendered[folder].Where(func(kind object.Kind) bool { return slices.Contains(kinds, kind) }) {
			// With no namespace, only an ExtensionConfig says which object of the hub it is.
			if o.Version() == capi.Version && (o.Namespace() != "" || o.Kind().Name == "ExtensionConfig") {
				texts = append(texts, o.YAML())
			}
		}
	}
	return texts
}
