package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/internal/repo/configschema"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/text/english"
	"slipway.dev/slipway/internal/text/escape"
	"slipway.dev/slipway/pipelines"
)

func newSchemas(env Env) *cobra.Command {
	var kube kubeFlags
	pull := &cobra.Command{
		Use:   "pull [DIR]",
		Short: "Copy the hub's CRDs for the kinds in use into the repo",
		Long: `Pull renders the repo in DIR (default .), and writes the hub's CRD for each kind that it finds to the schemas folder.
Commit them: from then on, check validates as the hub would, with no access to it.`,
		Example:           "  slipway schemas pull --context hub",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeRepo,
	}
	kube.add(pull)
	pull.RunE = func(cmd *cobra.Command, args []string) error {
		var from sourceFlags
		opts := from.options(env)
		stop := startRun(env, "reading", &opts, "")
		pulled, err := pipelines.PullSchemas(cmd.Context(), from.location(env, args), opts, func() (client.Client, error) {
			stop() // a login plugin may prompt
			return kube.client(env)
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
	return group("schemas", "Copy schemas into the repo: the hub's CRDs, or those for editors", pull, newSchemasEditor(env))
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
