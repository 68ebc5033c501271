package cli

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"

	"slipway.dev/slipway/internal/cli/statusview"
	"slipway.dev/slipway/internal/hub/status"
	"slipway.dev/slipway/internal/run/exit"
)

type statusCommand struct {
	env         Env
	kube        kubeFlags
	scope       status.Scope
	ring        string
	format      *choice
	watch, wait bool
	timeout     time.Duration
}

func newStatus(env Env) *cobra.Command {
	c := &statusCommand{env: env}
	cmd := &cobra.Command{
		Use:   "status [CLUSTER]",
		Short: "Show what became of the clusters on the hub",
		Long: `Status shows the Fleets and Migrations, the clusters with the troubled first, and what a person has to do.
With CLUSTER, the name of a FleetCluster or of a cluster object, it shows that one as a tree.

The exit code is 0 whatever the phases. With --wait it is 0 once every selected cluster is Running or
Hibernating on its published output, with its pools complete and its components ready, and 1
at the timeout.`,
		Example: `  slipway status
  slipway status -l tier=prod --watch
  slipway status prod-east --wait --timeout 1h`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: c.complete,
	}
	c.kube.add(cmd)
	c.format = addFormat(cmd)
	cmd.Flags().StringVarP(&c.scope.Namespace, "namespace", "n", defaultNamespace, "slipway's namespace")
	cmd.Flags().StringVar(&c.scope.ArgoNamespace, "argocd-namespace", "", "the namespace of Argo CD's Applications (default: any)")
	cmd.Flags().StringVarP(&c.scope.Selector, "selector", "l", "", "show only the clusters that match this label `SELECTOR`")
	cmd.Flags().StringVar(&c.ring, "ring", "", "show only the clusters of this `RING` of the rollout")
	cmd.Flags().BoolVarP(&c.watch, "watch", "w", false, "go on showing changes")
	cmd.Flags().BoolVar(&c.wait, "wait", false, "end once the selected clusters are settled")
	cmd.Flags().DurationVar(&c.timeout, "timeout", 0, "how long to --wait (default: for ever)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 {
			c.scope.Cluster = args[0]
			if c.scope.Cluster == "" {
				return exit.Usagef("CLUSTER is empty")
			}
		}
		if err := c.validate(cmd.Flags().Changed("timeout")); err != nil {
			return err
		}
		if c.watch || c.wait {
			return c.follow(cmd.Context())
		}
		return c.once(cmd.Context())
	}
	return cmd
}

func (c *statusCommand) validate(hasTimeout bool) error {
	switch _, err := status.ParseSelector(c.scope.Selector); {
	case err != nil:
		return exit.Usagef("--selector: %w", err)
	case c.scope.Selector != "" && c.scope.Cluster != "":
		return exit.Usagef("give CLUSTER or --selector, not both")
	case c.ring != "" && c.scope.Cluster != "":
		return exit.Usagef("give CLUSTER or --ring, not both")
	case hasTimeout && !c.wait:
		return exit.Usagef("--timeout needs --wait")
	case c.timeout < 0:
		return exit.Usagef("--timeout cannot be negative")
	}
	return validateNamespaces(c.scope.Namespace, c.scope.ArgoNamespace)
}

// validateNamespaces checks the names of namespaces. The optional ones may be empty.
func validateNamespaces(required string, optional ...string) error {
	for i, namespace := range append([]string{required}, optional...) {
		if (i == 0 || namespace != "") && len(validation.IsDNS1123Label(namespace)) > 0 {
			return exit.Usagef("%q is not the name of a namespace", namespace)
		}
	}
	return nil
}

func (c *statusCommand) read(ctx context.Context) (*status.Hub, error) {
	config, err := c.kube.config(c.env)
	if err != nil {
		return nil, err
	}
	return status.Read(quietly(ctx), config, c.scope)
}

func (c *statusCommand) once(ctx context.Context) error {
	hub, err := c.read(ctx)
	if err != nil {
		return err
	}
	all := hub.Snapshot()
	selected, err := c.narrow(all)
	if err != nil {
		return err
	}
	if c.scope.Cluster != "" && len(selected.Clusters)+len(selected.Deletions) == 0 {
		return exit.Usagef("%s", all.Absent(c.scope.Cluster))
	}
	return c.print(selected)
}

func (c *statusCommand) narrow(all status.Snapshot) (status.Snapshot, error) {
	switch rings := status.RingNames(all.Fleets...); {
	case c.scope.Cluster != "":
		return all.Only(c.scope.Cluster)
	case c.ring == "":
		return all, nil
	case len(rings) > 0 && !slices.Contains(rings, c.ring):
		return all, exit.Usagef("there is no ring %q: the rings are %s", c.ring, strings.Join(rings, ", "))
	default:
		return all.InRing(c.ring), nil
	}
}

// filter describes --selector and --ring, or returns "" without them.
func (c *statusCommand) filter() string {
	if c.ring == "" {
		return c.scope.Selector
	}
	return strings.TrimSpace(c.scope.Selector + " --ring " + c.ring)
}

func (c *statusCommand) view() statusview.View {
	width, _ := terminalSize(c.env)
	return statusview.View{
		Style: c.env.style(), Width: width,
		Namespace: c.scope.Namespace, Cluster: c.scope.Cluster, Filter: c.filter(), Kubectl: c.kube.kubectl(),
	}
}

func (c *statusCommand) complete(cmd *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
	var names []string
	if config, err := c.kube.config(c.env); err == nil && len(args) == 0 {
		ctx, cancel := context.WithTimeout(quietly(cmd.Context()), 3*time.Second)
		defer cancel()
		names = status.Names(ctx, config, prefix)
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
