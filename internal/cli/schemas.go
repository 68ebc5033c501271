package cli

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/object/schema"
	"slipway.dev/slipway/internal/repo/configschema"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/text/english"
	"slipway.dev/slipway/internal/text/escape"
	"slipway.dev/slipway/pipelines"
	"slipway.dev/slipway/tasks/fetch"
)

func newSchemas(env Env) *cobra.Command {
	var kube kubeFlags
	var urls []string
	pull := &cobra.Command{
		Use:   "pull [DIR]",
		Short: "Copy the CRDs for the kinds in use into the repo",
		Long: `Pull renders the repo in DIR (default .), and writes the hub's CRD for each kind that it finds to the schemas folder.
With --from it reads the CRDs from a Git repo, and needs no hub.
Commit them: from then on, check validates as the hub would, with no access to it.`,
		Example: `  slipway schemas pull --context hub
  slipway schemas pull --from 'https://git.example.com/platform/operator.git//config/crds?ref=v1.2.0'`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeRepo,
	}
	kube.add(pull)
	pull.Flags().StringArrayVar(&urls, "from", nil, "read the folder or file of a Git repo at this `URL`, as REPO//PATH?ref=TAG; repeatable")
	completeFlag(pull, "from", cobra.NoFileCompletions)
	pull.RunE = func(cmd *cobra.Command, args []string) error {
		if len(urls) == 0 {
			return pullSchemas(cmd.Context(), env, args, crdsOnHub(cmd.Context(), env, &kube))
		}
		if kube.namesHub() {
			return exit.Usagef("--from reads no hub, so it takes no --kubeconfig or --context")
		}
		return pullSchemas(cmd.Context(), env, args, crdsInGit(cmd.Context(), env, urls))
	}
	return group("schemas", "Copy schemas into the repo: the hub's CRDs, or those for editors", pull, newSchemasEditor(env))
}

func crdsOnHub(ctx context.Context, env Env, kube *kubeFlags) pipelines.FindCRDs {
	return func(kinds []object.Kind) (schema.CRDs, error) {
		hub, err := kube.client(env)
		if err != nil {
			return nil, err
		}
		return schema.FromHub(ctx, hub, kinds)
	}
}

// crdsInGit takes each kind from the first of the URLs that has it.
func crdsInGit(ctx context.Context, env Env, urls []string) pipelines.FindCRDs {
	return func(kinds []object.Kind) (schema.CRDs, error) {
		all := schema.CRDs{}
		for _, url := range urls {
			kinds = slices.DeleteFunc(slices.Clone(kinds), func(kind object.Kind) bool { return all[kind] != nil })
			crds, err := fetch.CRDs(ctx, url, env.Getenv, kinds)
			if err != nil {
				return nil, err
			}
			maps.Copy(all, crds)
		}
		return all, nil
	}
}

func pullSchemas(ctx context.Context, env Env, args []string, find pipelines.FindCRDs) error {
	var from sourceFlags
	opts := from.options(env)
	stop := startRun(env, "reading", &opts, "")
	pulled, err := pipelines.PullSchemas(ctx, from.location(env, args), opts, func(kinds []object.Kind) (schema.CRDs, error) {
		stop() // a login plugin may prompt
		return find(kinds)
	})
	stop()
	if err != nil {
		return err
	}
	for _, file := range pulled.Files {
		fmt.Fprintf(env.Stdout, "  wrote  %s\n", escape.Line(file))
	}
	for _, note := range pulled.Notes {
		fmt.Fprintln(env.Stdout, escape.Line(note))
	}
	_, err = fmt.Fprintf(env.Stdout, "Pulled %s.\n", english.Count(len(pulled.Files), "CRD"))
	return err
}

func newSchemasEditor(env Env) *cobra.Command {
	return &cobra.Command{
		Use:   "editor [DIR]",
		Short: "Write the JSON Schemas of slipway.yaml and of Customizations, for editors",
		Long: `Editor writes two JSON Schemas to the folder .slipway of the repo in DIR (default .), and prints the comments
that make an editor use them. Commit them, and run it again after an upgrade of slipway.`,
		Example:           "  slipway schemas editor",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeRepo,
		RunE: func(_ *cobra.Command, args []string) error {
			dir := repoIn(args)
			if info, err := os.Stat(dir); err != nil || !info.IsDir() {
				return exit.Usagef("DIR has to be a folder that exists")
			}
			if err := tree.Folder(dir).Apply(tree.Changes{Write: configschema.Files()}); err != nil {
				return err
			}
			_, err := fmt.Fprintf(env.Stdout, `  wrote  %s
  wrote  %s
Start slipway.yaml with the line
  %s
and each Customization with this one, whose path is relative to its file:
  %s
`, configschema.ConfigSchema, configschema.CustomizationSchema,
				configschema.Comment(configschema.ConfigSchema), configschema.Comment("../"+configschema.CustomizationSchema))
			return err
		},
	}
}
