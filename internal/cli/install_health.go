package cli

import (
	"github.com/spf13/cobra"

	"slipway.dev/slipway/internal/hub/install"
)

func newInstallHealth(env Env) *cobra.Command {
	var openShift bool
	cmd := &cobra.Command{
		Use:   "argocd-health",
		Short: "Print the patch that gives Argo CD slipway's health checks",
		Long: `Without these checks, Argo CD shows a failed install as healthy, and components do not wait for each other.
They are a patch and not a manifest, as Argo CD's settings are not slipway's to replace.`,
		Example: `  slipway install argocd-health | kubectl -n argocd patch configmap argocd-cm --patch-file /dev/stdin
  slipway install argocd-health --openshift | kubectl -n openshift-gitops patch argocd openshift-gitops --type merge --patch-file /dev/stdin`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			patch, err := install.HealthPatch(openShift)
			if err == nil {
				_, err = env.Stdout.Write(patch)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&openShift, "openshift", false, "for the ArgoCD object of OpenShift GitOps, whose resourceHealthChecks it replaces")
	return cmd
}
