package cli

import "github.com/spf13/cobra"

// Commands returns the tree of all commands, for inspection only.
func Commands(env Env) *cobra.Command { return newRoot(env) }

// addBuiltins adds cobra's own commands ahead of time, so that they can have examples. The root's output must be set.
func addBuiltins(root *cobra.Command) {
	// File names are offered only where a command asks for them.
	root.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	examples := map[string]string{
		"bash":       "  source <(slipway completion bash)\n  slipway completion bash > ~/.local/share/bash-completion/completions/slipway",
		"zsh":        "  source <(slipway completion zsh)",
		"fish":       "  slipway completion fish > ~/.config/fish/completions/slipway.fish",
		"powershell": "  slipway completion powershell | Out-String | Invoke-Expression",
	}
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Example = "  slipway help publish\n  slipway help schemas pull"
		case "completion":
			cmd.Short, cmd.Example = "Print the script that completes slipway's commands in a shell", examples["bash"]
			// Without this, an unknown shell gets the help as its script, and exit code 0.
			cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
			for _, shell := range cmd.Commands() {
				shell.Example = examples[shell.Name()]
			}
		}
	}
}
