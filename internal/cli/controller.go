package cli

import (
	"fmt"
	"time"

	"github.com/go-logr/logr/funcr"
	"github.com/spf13/cobra"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"slipway.dev/slipway/controller"
)

func newController(env Env) *cobra.Command {
	var kube kubeFlags
	o := controller.Options{Getenv: env.Getenv}
	cmd := &cobra.Command{
		Use:     "controller",
		Short:   "Run the controller, as its Deployment does",
		Example: "  slipway controller --context hub --leader-elect=false",
		Args:    cobra.NoArgs,
	}
	kube.add(cmd)
	cmd.Flags().StringVarP(&o.Namespace, "namespace", "n", defaultNamespace, "the namespace of the Fleets, their runs and their Secrets")
	cmd.Flags().StringVar(&o.WebhookAddress, "webhook-address", ":8080", "where to serve /hooks/FLEET; 0 for nowhere")
	cmd.Flags().StringVar(&o.ProbeAddress, "probe-address", ":8081", "where to serve /healthz and /readyz; 0 for nowhere")
	cmd.Flags().StringVar(&o.MetricsAddress, "metrics-address", ":8082", "where to serve /metrics; 0 for nowhere")
	cmd.Flags().BoolVar(&o.LeaderElection, "leader-elect", true, "let only one replica act at a time")
	cmd.Flags().BoolVar(&o.CopyPullSecret, "copy-pull-secret", false,
		"keep copies of a Fleet's pull Secret, with the rights of the component pull-secret")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		config, err := kube.config(env)
		if err != nil {
			return err
		}
		write := func(line string) { fmt.Fprintln(env.Stderr, line) }
		o.Logger = funcr.NewJSON(write, funcr.Options{LogTimestamp: true, TimestampFormat: time.RFC3339})
		log.SetLogger(o.Logger)
		klog.SetLogger(o.Logger)
		return controller.Run(cmd.Context(), config, o)
	}
	return cmd
}
