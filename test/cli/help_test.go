package cli_test

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/anmitsu/go-shlex"
	"github.com/spf13/cobra"

	"slipway.dev/slipway/internal/cli"
	"slipway.dev/slipway/test/drive"
)

func commands() *cobra.Command {
	return cli.Commands(cli.Env{Getenv: func(string) string { return "" }})
}

func walk(cmd *cobra.Command, visit func(*cobra.Command)) {
	visit(cmd)
	for _, sub := range cmd.Commands() {
		walk(sub, visit)
	}
}

// parse takes a command line as far as cobra does before it runs it, and returns the command's path.
func parse(line string) (string, error) {
	args, err := shlex.Split(line, true)
	if err != nil {
		return "", err
	}
	cmd, args, err := commands().Find(args)
	if err == nil {
		err = cmd.ParseFlags(args)
	}
	if err != nil {
		return "", err
	}
	return cmd.CommandPath(), errors.Join(cmd.ValidateArgs(cmd.Flags().Args()), cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
}

func TestEveryCommandHasExamplesThatParse(t *testing.T) {
	call := regexp.MustCompile(`(?m)(?:^|[ (])slipway ([^|<>&)#\n]*)`)
	var seen []string
	walk(commands(), func(cmd *cobra.Command) {
		path, own := cmd.CommandPath(), false
		seen = append(seen, path)
		for _, example := range call.FindAllStringSubmatch(cmd.Example, -1) {
			called, err := parse(example[1])
			if err != nil {
				t.Errorf("%s: the example `slipway %s`: %v", path, example[1], err)
			}
			own = own || strings.HasPrefix(called+" ", path+" ")
		}
		if !own || cmd.Short == "" {
			t.Errorf("%s lacks a summary, or an example of itself", path)
		}
		drive.Run(t, append(strings.Fields(path)[1:], "--help")...).Expect(t, 0, "Examples:\n"+cmd.Example)
	})
	for _, path := range []string{"slipway help", "slipway completion zsh", "slipway step fetch"} {
		if !slices.Contains(seen, path) {
			t.Errorf("the walk missed %s", path)
		}
	}
}

func TestBadExamplesWouldBeCaught(t *testing.T) {
	for _, line := range []string{"chekc", "check --bsae main", "check -o markdown", "check a b", "install", "schemas pul"} {
		if _, err := parse(line); err == nil {
			t.Errorf("`slipway %s` parses", line)
		}
	}
}
