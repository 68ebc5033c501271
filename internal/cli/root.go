// Package cli is the command line: thin commands over pipelines/ and tasks/.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/text/escape"
)

// Env is the process environment of the commands.
type Env struct {
	// Version is the one stamped by the linker, if any.
	Version        string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(string) string
	// ProgressDelay is how long a run goes on before it shows its progress on a terminal.
	ProgressDelay time.Duration

	// ownsProcess allows a command to change process-wide settings.
	ownsProcess bool
}

// Run runs a command line and returns the exit code.
func Run(ctx context.Context, env Env, args []string) int {
	root := newRoot(env)
	root.SetArgs(args)
	// Any error before a command's own code starts is a usage error.
	started := false
	onRun(root, func() { started = true })
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !started {
		err = exit.Usagef("%s\nSee `%s --help`.", strings.TrimSpace(err.Error()), cmd.CommandPath())
	}
	if err != nil && !errors.Is(err, exit.ErrFindings) {
		prefix := "slipway: "
		for line := range strings.Lines(err.Error()) {
			fmt.Fprintln(env.Stderr, prefix+escape.Line(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "  ")))
			prefix = ""
		}
	}
	return exit.Code(err)
}

func onRun(cmd *cobra.Command, notify func()) {
	if run := cmd.RunE; run != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			notify()
			return run(cmd, args)
		}
	}
	for _, sub := range cmd.Commands() {
		onRun(sub, notify)
	}
}

func newRoot(env Env) *cobra.Command {
	root := &cobra.Command{
		Use:   "slipway",
		Short: "Git in, clusters out",
		Long: `slipway renders a config repo of OpenShift and Kubernetes clusters through kustomize and JSON patches,
catches what would fail an install or destroy a cluster, and commits plain YAML for Argo CD to sync.

Exit codes: 0 fine, 1 the input has errors, 2 wrong usage, 3 the environment failed.`,
		Example: `  slipway init fleet && cd fleet
  slipway check
  slipway publish`,
		Version:       release(env.Version),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetIn(env.Stdin)
	root.SetOut(env.Stdout)
	root.SetErr(env.Stderr)
	root.AddCommand(newInit(env), newRender(env), newShow(env), newCheck(env), newDiff(env), newPublish(env))
	root.AddCommand(newVendor(env), newPatch(env), newMigrate(env), newSchemas(env), newExplain(env), newVersion(env))
	root.AddCommand(newInstall(env), newStatus(env), newRollout(env), newUI(env), newDoctor(env), newController(env), newStep(env))
	addBuiltins(root)
	return root
}

// group returns a command that only holds subcommands.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use: name, Short: short, Example: commands[0].Example, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(commands...)
	return cmd
}
