package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"slipway.dev/slipway/internal/git/forge"
	"slipway.dev/slipway/internal/git/gitstore"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/run/step"
	"slipway.dev/slipway/internal/text/escape"
)

func stepReport(env Env) *cobra.Command {
	at := forge.Config{Credentials: gitstore.CredentialsFromEnv(env.Getenv)}
	var name, tokenFile string
	var pullRequest int
	const short = "Print the findings, write the results, tell the forge and set the exit code"
	cmd := stepCommand(env, "report", short, func(ctx context.Context, c *stepCall) error {
		outcome, err := c.Outcome()
		if err != nil {
			return err
		}
		fmt.Fprint(env.Stdout, outcome.Text)
		c.results = outcome.Results()
		client, err := openForge(at, tokenFile)
		if client != nil {
			err = outcome.Post(ctx, client, name, pullRequest)
		}
		switch {
		case err != nil && pullRequest > 0: // a preview has no output but its comment
			return err
		case err != nil: // a forge that is down does not undo a publish
			c.results[step.ResultForge] = err.Error()
			fmt.Fprintf(env.Stderr, "The commit has no status: %s\n", escape.Line(err.Error()))
		case client == nil: // the controller sets the status if the Secret appears
			c.results[step.ResultForge] = "there is no token"
		}
		if outcome.Counts.Errors > 0 {
			return exit.ErrFindings
		}
		return nil
	})
	cmd.Flags().StringVar(&at.Repo, "url", "", "the config repo, whose forge is to be told")
	forgeFlags(cmd, &at, &tokenFile)
	cmd.Flags().StringVar(&name, "status-name", "slipway", "the name of the commit status and of the comment")
	cmd.Flags().IntVar(&pullRequest, "pull-request", 0, "comment on the pull request of this number")
	return cmd
}

func forgeFlags(cmd *cobra.Command, at *forge.Config, tokenFile *string) {
	cmd.Flags().StringVar(tokenFile, "token-file", "",
		"the `FILE` with the forge's token; without it or a GitHub App's files beside it, the forge is told nothing")
	cmd.Flags().StringVar(&at.Kind, "forge", "", "github, gitlab or gitea (default: by the host's name)")
	cmd.Flags().StringVar(&at.API, "forge-api", "", "the `URL` of the forge's API (default: by the host)")
}

// openForge returns a client for the forge, or nil if there is neither a token nor, beside its file, a GitHub App.
func openForge(at forge.Config, tokenFile string) (*forge.Client, error) {
	if tokenFile == "" {
		return nil, nil
	}
	token, err := os.ReadFile(tokenFile)
	if errors.Is(err, fs.ErrNotExist) {
		if at.App, err = at.Credentials.AppIn(filepath.Dir(tokenFile)); at.App == nil {
			return nil, err
		}
	} else if err != nil {
		return nil, err
	}
	at.Token = strings.TrimSpace(string(token))
	return forge.Open(at)
}
