package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/tools/clientcmd"

	"slipway.dev/slipway/internal/git/gitstore"
	"slipway.dev/slipway/internal/hub/install"
	"slipway.dev/slipway/internal/hub/status"
	"slipway.dev/slipway/internal/run/exit"
)

const defaultNamespace = status.DefaultNamespace

func newInstall(env Env) *cobra.Command {
	var kube kubeFlags
	var o install.Options
	var controlPlane string
	cmd := &cobra.Command{
		Use:   "install --image IMAGE",
		Short: "Print the manifests that put slipway on a hub",
		Long: `Install prints the CRDs, the controller and the Tekton pipelines, and changes nothing itself.
With --argocd-repo it adds the AppProject and the ApplicationSet that sync the rendered branch.
Each branch gets an ApplicationSet of its own.`,
		Example: `  slipway install --image registry.example.com/slipway:v1 | kubectl apply --server-side -f -
  slipway install --image registry.example.com/slipway:v1 --replicas 3 --argocd-repo https://git.example.com/platform/fleet.git`,
		Args: cobra.NoArgs,
	}
	cmd.AddCommand(newInstallHealth(env))
	kube.add(cmd)
	cmd.Flags().StringVar(&o.Image, "image", "", "slipway's `IMAGE` (required)")
	_ = cmd.MarkFlagRequired("image") // the flag exists
	cmd.Flags().StringVarP(&o.Namespace, "namespace", "n", defaultNamespace, "slipway's namespace")
	cmd.Flags().Int64Var(&o.Replicas, "replicas", 0,
		"the controller's replicas (default: 3 on a hub with three control-plane nodes, else 1)")
	cmd.Flags().StringVar(&controlPlane, "control-plane-selector", "node-role.kubernetes.io/control-plane", "the label `SELECTOR` of those nodes")
	cmd.Flags().StringSliceVar(&o.Components, "with", nil, "add these opt-in `COMPONENTS`: "+strings.Join(install.Components(), ", "))
	completeFlag(cmd, "with", completeList(install.Components()))
	cmd.Flags().StringVar(&o.Argo.Repo, "argocd-repo", "", "the `URL` of the repo with the rendered branch")
	cmd.Flags().StringVar(&o.Argo.Branch, "argocd-branch", install.DefaultBranch, "the rendered branch")
	cmd.Flags().StringVar(&o.Argo.Name, "argocd-applicationset", "",
		"the ApplicationSet's `NAME` (default: that of the one on the hub for this branch, else slipway or slipway-BRANCH)")
	cmd.Flags().StringVar(&o.Argo.Namespace, "argocd-namespace", "argocd", "Argo CD's namespace")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		err := validateInstall(o)
		if err == nil && !cmd.Flags().Changed("replicas") {
			o.Replicas, err = countReplicas(cmd.Context(), env, &kube, controlPlane)
		}
		if err == nil && o.Argo.Repo != "" {
			o.Argo, err = fitToHub(cmd.Context(), env, &kube, o.Argo)
		}
		if err != nil {
			return err
		}
		manifests, err := install.Manifests(o)
		if err == nil {
			_, err = env.Stdout.Write(manifests)
		}
		return err
	}
	return cmd
}

func validateInstall(o install.Options) error {
	for _, namespace := range []string{o.Namespace, o.Argo.Namespace} {
		if len(validation.IsDNS1123Label(namespace)) > 0 {
			return exit.Usagef("%q is not the name of a namespace", namespace)
		}
	}
	if o.Replicas < 0 {
		return exit.Usagef("--replicas cannot be negative")
	}
	if o.Argo.Repo == "" {
		return nil
	}
	if o.Argo.Branch == "" {
		return exit.Usagef("--argocd-branch cannot be empty")
	}
	if len(validation.IsDNS1123Subdomain(o.Argo.SetName())) > 0 {
		return exit.Usagef("--argocd-applicationset %q is not the name of an object", o.Argo.Name)
	}
	repo, err := gitstore.Open(o.Argo.Repo, gitstore.Credentials{})
	if errors.Is(err, gitstore.ErrNotRepo) || err == nil && repo.Local() {
		return exit.Usagef("--argocd-repo has to be a URL that Argo CD can reach")
	}
	return err
}

func countReplicas(ctx context.Context, env Env, kube *kubeFlags, controlPlane string) (int64, error) {
	selector, err := labels.Parse(controlPlane)
	if err != nil {
		return 0, exit.Usagef("--control-plane-selector: %w", err)
	}
	hub, err := kube.client(env)
	if clientcmd.IsEmptyConfig(errors.Unwrap(err)) {
		fmt.Fprintln(env.Stderr, "There is no kubeconfig to count control-plane nodes with, so the controller gets 1 replica.")
		return 1, nil
	}
	var replicas int64
	if err == nil {
		replicas, err = install.ReplicasFor(ctx, hub, selector)
	}
	if err != nil {
		return 0, fmt.Errorf("counting the control-plane nodes: %w\nTo do without the hub, pass --replicas", err)
	}
	return replicas, nil
}

// fitToHub takes the hub's ApplicationSets into account. Manifests can also be printed without a hub.
func fitToHub(ctx context.Context, env Env, kube *kubeFlags, argo install.Argo) (install.Argo, error) {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	hub, err := kube.client(env)
	var installed map[string]install.Argo
	if err == nil {
		installed, err = install.Installed(ctx, hub, argo.Namespace)
	}
	if err != nil && argo.Name == "" {
		fmt.Fprintf(env.Stderr, "The hub's ApplicationSets were not read (%v).\nThis one is named %s: to update one of another name, "+
			"pass --argocd-applicationset.\n", err, argo.SetName())
	}
	return argo.Among(installed)
}
