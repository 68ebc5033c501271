package cli

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/rules"
	"slipway.dev/slipway/internal/text/suggest"
	"slipway.dev/slipway/tasks/report"
)

func newExplain(env Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "explain [RULE]",
		Short:             "Explain a rule, or list them all",
		Example:           "  slipway explain\n  slipway explain cluster-destroyed",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeRules,
	}
	format := addFormat(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) == 0 {
			return listRules(env, format)
		}
		rule, known := rules.Lookup(finding.RuleID(args[0]))
		if !known {
			return exit.Usagef("%s", strings.TrimSpace(fmt.Sprintf("there is no rule %q. %s",
				args[0], suggest.DidYouMean(args[0], rules.IDs()))))
		}
		if format.value == "json" {
			return report.JSON(env.Stdout, struct {
				provider.Rule
				Explanation string `json:"explanation"`
			}{rule, rule.Explanation})
		}
		_, err := fmt.Fprintf(env.Stdout, "%s (%s): %s\n\n%s",
			env.style().Bold(string(rule.ID)), rule.Level(), rule.Summary, rule.Explanation)
		return err
	}
	return cmd
}

func listRules(env Env, format *choice) error {
	if format.value == "json" {
		return report.JSON(env.Stdout, rules.All())
	}
	table := tabwriter.NewWriter(env.Stdout, 0, 0, 2, ' ', 0)
	for _, rule := range rules.All() {
		fmt.Fprintf(table, "%s\t%s\t%s\n", rule.ID, rule.Level(), rule.Summary)
	}
	return table.Flush()
}
