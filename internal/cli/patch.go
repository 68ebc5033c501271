package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"slipway.dev/slipway/internal/provider/hive/installer"
	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/text/english"
	"slipway.dev/slipway/internal/text/escape"
	"slipway.dev/slipway/tasks/report"
)

type patchResult struct {
	Matches  []installer.Match `json:"matches"`
	Changed  []string          `json:"changed"`
	Diff     string            `json:"diff,omitempty"`
	Findings []finding.Finding `json:"findings"`
}

func newPatch(env Env) *cobra.Command {
	var files []string
	var dryRun bool
	part := &choice{value: "all", allowed: []string{"all", "install-config", "manifests"}}
	cmd := &cobra.Command{
		Use:   "patch DIR -f FILE...",
		Short: "Apply customizations to an installer folder",
		Long: `Patch applies Customizations, or Hive's ClusterDeploymentCustomizations, to a folder of openshift-install:
install-config patches to install-config.yaml, then manifest patches by Hive's glob rules. Files apply in the order given.
It changes all the files or none, and nothing outside DIR.`,
		Example: `  slipway patch cluster -f prod.yaml --part install-config
  openshift-install create manifests --dir cluster
  slipway patch cluster -f prod.yaml --part manifests --dry-run`,
		Args: needsArg("DIR"),
		ValidArgsFunction: func(cmd *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
			if len(args) == 0 {
				return completeFolders(cmd, args, prefix)
			}
			return completeFiles(cmd, args, prefix)
		},
	}
	cmd.Flags().StringArrayVarP(&files, "file", "f", nil, "a `FILE` of customizations; repeatable, and more may follow it")
	completeFlag(cmd, "file", completeFiles)
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print the diff, and write nothing")
	part.add(cmd, "part", "", "which patches to apply")
	format := addFormat(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if info, err := os.Stat(args[0]); err != nil || !info.IsDir() {
			return exit.Usagef("%s is not a folder", args[0])
		}
		if len(files) == 0 || len(files) > 1 && len(args) > 1 {
			return exit.Usagef("patch needs -f FILE, either before each file or once before them all")
		}
		result, err := patchFolder(args[0], slices.Concat(files, args[1:]), part.value, dryRun)
		if err != nil {
			return err
		}
		if format.value == "text" {
			printMatches(env, result)
		}
		verb := "Changed"
		if dryRun {
			verb = "Would change"
		}
		summary := fmt.Sprintf("%s%s %s.\n", report.Unified(result.Diff, env.style()), verb, english.Count(len(result.Changed), "file"))
		return printResult(env, format, result, result.Findings, summary)
	}
	return cmd
}

func patchFolder(dir string, files []string, part string, dryRun bool) (patchResult, error) {
	all, findings, err := installer.Load(files)
	result := patchResult{Matches: []installer.Match{}, Changed: []string{}, Findings: append([]finding.Finding{}, findings...)}
	if err != nil || finding.HasError(findings) {
		return result, err
	}
	for i, c := range all {
		all[i] = config.Customization{Name: c.Name}
		if part != "manifests" {
			all[i].InstallConfig = c.InstallConfig
		}
		if part != "install-config" {
			all[i].Manifests = c.Manifests
		}
	}
	plan, err := installer.NewPlan(dir, all)
	if err != nil {
		return result, err
	}
	result.Matches = append(result.Matches, plan.Matches...)
	result.Changed = plan.Changed()
	result.Findings = append(result.Findings, plan.Findings...)
	if dryRun {
		result.Diff = plan.Diff()
		return result, nil
	}
	return result, plan.Write()
}

func printMatches(env Env, r patchResult) {
	for _, m := range r.Matches {
		fmt.Fprintln(env.Stderr, escape.Line(fmt.Sprintf("%s: %s matches %s", m.Customization, cmp.Or(m.Glob, "installConfigPatches"), m.File)))
	}
	if len(r.Matches)+len(r.Findings) == 0 {
		fmt.Fprintln(env.Stderr, "The files hold no install-config or manifest patches to apply.")
	}
}
