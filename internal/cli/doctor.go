package cli

import (
	"context"
	"io"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"

	"slipway.dev/slipway/internal/git/gitstore"
	"slipway.dev/slipway/internal/hub/adopt"
	"slipway.dev/slipway/internal/hub/doctor"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/text/style"
	"slipway.dev/slipway/tasks/report"
)

// doctorReport is either of doctor's reports.
type doctorReport interface {
	Text(style.Style) string
	Failed() bool
}

func newDoctor(env Env) *cobra.Command {
	var kube kubeFlags
	var adoption adoptFlags
	o := doctor.Options{Getenv: env.Getenv}
	cmd := &cobra.Command{
		Use:   "doctor [--adopt [REPO]]",
		Short: "Check that a hub has what slipway needs",
		Long: `Doctor checks slipway's install and permissions, Tekton, Argo CD, and each Fleet's Secrets and repos, and says
what to do about each fault. It changes nothing. What you may not read is "not checked".

With --adopt it lists instead what to do before running clusters are handed over to slipway: objects that are not
published or not guarded, Applications that could delete them, and all that the first sync would change. It reads
the Fleets' rendered branches, or those of REPO, a folder or a Git URL.

The exit code is 1 if a check failed or, with --adopt, anything is listed or not checked.
It is 3 if the hub cannot be reached.`,
		Example: `  slipway doctor
  slipway doctor --context hub --argocd-namespace openshift-gitops -o json
  slipway doctor --adopt
  slipway doctor --adopt https://git.example.com/platform/fleet.git --ignore 'ClusterDeployment/sandbox-*/*'`,
		Args: cobra.MaximumNArgs(1),
	}
	kube.add(cmd)
	adoption.add(cmd)
	format := addFormat(cmd)
	cmd.Flags().StringVarP(&o.Namespace, "namespace", "n", defaultNamespace, "slipway's namespace")
	cmd.Flags().StringVar(&o.ArgoNamespace, "argocd-namespace", "", "Argo CD's namespace (default: that of the AppProject slipway)")
	cmd.Flags().StringVar(&o.TektonNamespace, "tekton-namespace", "",
		"Tekton's namespace (default: tekton-pipelines or openshift-pipelines)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := adoption.validate(cmd, args); err != nil {
			return err
		}
		if err := validateNamespaces(o.Namespace, o.ArgoNamespace, o.TektonNamespace); err != nil {
			return err
		}
		config, err := kube.config(env)
		if err != nil {
			return err
		}
		o.Kubectl = kube.kubectl()
		var result doctorReport
		if ctx := quietly(cmd.Context()); adoption.on {
			result, err = adoption.run(ctx, config, o, args)
		} else {
			result, err = doctor.Run(ctx, config, o)
		}
		if err != nil {
			return err
		}
		if format.value == "json" {
			err = report.JSON(env.Stdout, result)
		} else {
			_, err = io.WriteString(env.Stdout, result.Text(env.style()))
		}
		if err == nil && result.Failed() {
			return exit.ErrFindings
		}
		return err
	}
	return cmd
}

type adoptFlags struct {
	on               bool
	branches, ignore []string
}

func (a *adoptFlags) add(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&a.on, "adopt", false, "list what to do before running clusters are handed over to slipway")
	cmd.Flags().StringArrayVar(&a.branches, "branch", []string{"rendered"}, "with --adopt, the `NAME` of REPO's rendered branch; repeatable")
	cmd.Flags().StringArrayVar(&a.ignore, "ignore", nil,
		"with --adopt, a `GLOB` of Kind/namespace/name that stays unpublished, or may change; repeatable")
}

func (a *adoptFlags) validate(cmd *cobra.Command, args []string) error {
	switch branch := cmd.Flags().Changed("branch"); {
	case !a.on && (len(args) > 0 || branch || len(a.ignore) > 0):
		return exit.Usagef("REPO, --branch and --ignore go with --adopt")
	case branch && len(args) == 0:
		return exit.Usagef("--branch needs a REPO; without one, each Fleet names its own")
	}
	for _, glob := range a.ignore {
		if !doublestar.ValidatePattern(glob) {
			return exit.Usagef("--ignore %q is not a valid glob", glob)
		}
	}
	return nil
}

func (a *adoptFlags) run(ctx context.Context, config *rest.Config, o doctor.Options, args []string) (adopt.Report, error) {
	branches, err := a.read(ctx, config, o, args)
	if err != nil {
		return adopt.Report{}, err
	}
	return adopt.Run(ctx, config, branches, adopt.Options{ArgoNamespace: o.ArgoNamespace, Ignore: a.ignore, Kubectl: o.Kubectl})
}

func (a *adoptFlags) read(ctx context.Context, config *rest.Config, o doctor.Options, args []string) ([]adopt.Branch, error) {
	if len(args) == 0 {
		return doctor.Outputs(ctx, config, o)
	}
	var branches []adopt.Branch
	for _, name := range a.branches {
		b, err := adopt.ReadBranch(ctx, args[0], name, gitstore.CredentialsFromEnv(o.Getenv))
		if err != nil {
			return nil, err
		}
		branches = append(branches, b)
	}
	return branches, nil
}
