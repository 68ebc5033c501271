package cli

import (
	"fmt"
	"net"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"slipway.dev/slipway/internal/text/escape"
)

// kubeFlags are kubectl's flags for reaching the hub.
type kubeFlags struct {
	path      string
	overrides clientcmd.ConfigOverrides
}

func (k *kubeFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&k.path, "kubeconfig", "", "the kubeconfig `FILE` (default: $KUBECONFIG, ~/.kube/config, or the pod's own account)")
	cmd.Flags().StringVar(&k.overrides.CurrentContext, "context", "", "the kubeconfig's context to use")
	cmd.Flags().StringVar(&k.overrides.AuthInfo.Impersonate, "as", "", "the `USER` to impersonate")
	cmd.Flags().StringVar(&k.overrides.Timeout, "request-timeout", "0", "how long to wait for one request; 0 is for ever")
	completeFlag(cmd, "kubeconfig", completeFiles)
	completeFlag(cmd, "context", k.completeContexts)
}

// namesHub reports whether the user has named a hub on the command line.
func (k *kubeFlags) namesHub() bool { return k.path != "" || k.overrides.CurrentContext != "" }

// rules returns the rules for finding the kubeconfig. client-go would read KUBECONFIG from the process and not from
// Env.
func (k *kubeFlags) rules(kubeconfig string) *clientcmd.ClientConfigLoadingRules {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = k.path
	if kubeconfig != "" {
		rules.Precedence = filepath.SplitList(kubeconfig)
	}
	return rules
}

func (k *kubeFlags) config(env Env) (*rest.Config, error) {
	rules := k.rules(env.Getenv("KUBECONFIG"))
	config, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &k.overrides).ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, fmt.Errorf("finding the hub: there is no kubeconfig with a context at %s: pass --kubeconfig, or set KUBECONFIG",
			strings.Join(rules.GetLoadingPrecedence(), " or "))
	} else if err != nil {
		return nil, fmt.Errorf("finding the hub: %w", err)
	}
	// With its own dialer, the client avoids the default transport, which Main disables.
	config.Dial = (&net.Dialer{Timeout: 30 * time.Second, KeepAlive: 30 * time.Second}).DialContext
	config.QPS = -1 // rely on the server's priority and fairness
	return config, nil
}

func (k *kubeFlags) client(env Env) (client.Client, error) {
	config, err := k.config(env)
	if err != nil {
		return nil, err
	}
	log.SetLogger(logr.Discard())
	return client.New(config, client.Options{})
}

// kubectl returns the kubectl command, with its flags, that reaches the same hub.
func (k *kubeFlags) kubectl() string {
	words := []string{"kubectl"}
	for _, flag := range [][2]string{
		{"--kubeconfig", k.path}, {"--context", k.overrides.CurrentContext}, {"--as", k.overrides.AuthInfo.Impersonate},
	} {
		if flag[1] != "" {
			words = append(words, flag[:]...)
		}
	}
	return escape.Shell(words...)
}
