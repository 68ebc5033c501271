package cli

import (
	"fmt"
	"net"

	"github.com/spf13/cobra"

	"slipway.dev/slipway/internal/cli/ui"
	"slipway.dev/slipway/internal/hub/status"
	"slipway.dev/slipway/internal/run/exit"
)

func newUI(env Env) *cobra.Command {
	var (
		kube    kubeFlags
		address string
		hosts   []string
	)
	scope := status.Scope{Runs: true}
	cmd := &cobra.Command{
		Use:   "ui",
		Short: "Show the fleet in a browser",
		Long: `UI serves a page with the hub's clusters, versions and runs, and keeps it up to date. It reads the hub with your
kubeconfig, and changes nothing.

The page has no login: whoever can reach the address sees what you may see. Requests for any host name but localhost,
that of --address or one of --allow-host are refused.`,
		Example: `  slipway ui
  slipway ui --context hub --address 127.0.0.1:9000`,
		Args: cobra.NoArgs,
	}
	kube.add(cmd)
	cmd.Flags().StringVarP(&scope.Namespace, "namespace", "n", defaultNamespace, "slipway's namespace")
	cmd.Flags().StringVar(&scope.ArgoNamespace, "argocd-namespace", "", "the namespace of Argo CD's Applications (default: any)")
	cmd.Flags().StringVar(&address, "address", "127.0.0.1:7547", "the `HOST:PORT` to listen on; port 0 picks a free one")
	cmd.Flags().StringArrayVar(&hosts, "allow-host", nil, "another host `NAME` by which browsers reach the page, such as a proxy's; repeatable")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		host, _, err := net.SplitHostPort(address)
		if err != nil {
			return exit.Usagef("--address must be HOST:PORT, such as 127.0.0.1:7547: %w", err)
		}
		if err := validateNamespaces(scope.Namespace, scope.ArgoNamespace); err != nil {
			return err
		}
		config, err := kube.config(env)
		if err != nil {
			return err
		}
		ctx := quietly(cmd.Context())
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
		if err != nil {
			return fmt.Errorf("%w; choose another --address", err)
		}
		defer listener.Close()
		hub, err := status.Read(ctx, config, scope)
		if err != nil {
			return err
		}
		announce(env, listener.Addr().(*net.TCPAddr))
		return ui.Serve(ctx, listener, hub, ui.Options{Hub: config.Host, Kubectl: kube.kubectl(), Hosts: append(hosts, host)})
	}
	return cmd
}

func announce(env Env, at *net.TCPAddr) {
	shown := at.String()
	if !at.IP.IsLoopback() {
		fmt.Fprintf(env.Stderr, "warning: the page has no login, and whoever can reach %s sees the fleet\n", at)
	}
	if at.IP.IsUnspecified() {
		shown = fmt.Sprint("localhost:", at.Port)
	}
	fmt.Fprintf(env.Stdout, "The fleet is at http://%s/ until you press Ctrl-C.\n", shown)
}
