package cli

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/text/style"
	"slipway.dev/slipway/pipelines"
	"slipway.dev/slipway/tasks/migrate"
	"slipway.dev/slipway/tasks/report"
)

func newMigrate(env Env) *cobra.Command {
	var write bool
	cmd := &cobra.Command{
		Use:   "migrate [PATH...]",
		Short: "Rewrite Cluster API v1beta1 as v1beta2, in the source files",
		Long: `Migrate edits the files and folders given (default .), and prints the diff unless --write is given.
Comments, order, quoting and ${VARIABLES} stay. Overlays, Customizations and ClusterClass patches move along.
Each kustomization is proven to render what Cluster API's own converters make of its old render.
What cannot be proven is left as it is, and the exit code is 1. For -, it prints the migrated standard input.`,
		Example: `  slipway migrate
  slipway migrate --write bases/capi clusters
  slipway migrate - < cluster-template.yaml > migrated.yaml`,
		ValidArgsFunction: completeFiles,
	}
	cmd.Flags().BoolVar(&write, "write", false, "write the files")
	format := addFormat(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if slices.Equal(args, []string{"-"}) {
			return migrateInput(cmd.Context(), env, format)
		}
		root, scope, err := migrate.Locate(args)
		if err != nil {
			return err
		}
		plan, err := planMigration(cmd.Context(), env, root, scope)
		if err != nil {
			return err
		}
		here, _ := tree.RealPath(".") // else the paths stay absolute
		shown := func(name string) string { return relative(here, filepath.Join(string(root), name)) }
		result, err := report.MigrationOf(root, plan.Changes, plan.Withheld, plan.Findings, shown)
		result.Written = write
		if err == nil && write {
			err = root.Apply(plan.Changes)
		}
		if err != nil {
			return err
		}
		if format.value == "text" && !write {
			fmt.Fprint(env.Stdout, report.Unified(result.Diff, env.style()))
		}
		return printResult(env, format, result, result.Findings, report.Migrated(result))
	}
	return cmd
}

func planMigration(ctx context.Context, env Env, files tree.Tree, scope migrate.Scope) (*migrate.Plan, error) {
	defer env.prepareRender(new(collector))()
	defer startProgress(env, "migrating and proving").stop()
	return pipelines.Migrate(ctx, files, scope)
}

func relative(to, name string) string {
	if short, err := filepath.Rel(to, name); err == nil && filepath.IsLocal(short) {
		return filepath.ToSlash(short)
	}
	return name
}

// migrateInput migrates standard input. Findings go to standard error, and input that cannot be migrated produces no
// output.
func migrateInput(ctx context.Context, env Env, format *choice) error {
	const name = "stdin.yaml"
	if format.value != "text" {
		return exit.Usagef("migrate - prints YAML, and takes no --output")
	}
	text, err := io.ReadAll(io.LimitReader(env.Stdin, limit.SourceFile+1))
	if err != nil {
		return err
	} else if len(text) > limit.SourceFile {
		return exit.Inputf("the input is over the limit of %d MiB for a source file", limit.SourceFile>>20)
	}
	plan, err := planMigration(ctx, env, tree.Memory(map[string][]byte{name: text}), migrate.Scope{})
	if err != nil {
		return err
	}
	fmt.Fprint(env.Stderr, report.Findings(plan.Findings, style.Style{}))
	if migrated, changed := plan.Changes.Write[name]; changed {
		text = migrated
	}
	if !finding.HasError(plan.Findings) {
		_, err = env.Stdout.Write(text)
	}
	return exitError(err, plan.Findings)
}
