package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"slipway.dev/slipway/internal/git/gitstore"
	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/pipelines"
	"slipway.dev/slipway/tasks/fetch"
)

// needsArg names a first argument that is missing. Cobra would only count it.
func needsArg(name string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return fmt.Errorf("%s needs %s", cmd.Name(), name)
		}
		return nil
	}
}

// choice is a flag with a fixed set of values.
type choice struct {
	value   string
	allowed []string
}

func (c *choice) add(cmd *cobra.Command, name, short, usage string) {
	cmd.Flags().VarP(c, name, short, usage+": "+strings.Join(c.allowed, ", "))
	completeFlag(cmd, name, cobra.FixedCompletions(c.allowed, cobra.ShellCompDirectiveNoFileComp))
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return "string" }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return fmt.Errorf("must be one of %s", strings.Join(c.allowed, ", "))
	}
	c.value = value
	return nil
}

func addFormat(cmd *cobra.Command, more ...string) *choice {
	c := &choice{value: "text", allowed: append([]string{"text", "json"}, more...)}
	c.add(cmd, "output", "o", "output format")
	return c
}

// globs is a repeatable flag. It does not split at commas, which a glob may hold.
type globs []string

func (g *globs) String() string { return strings.Join(*g, " ") }
func (g *globs) Type() string   { return "GLOB" }

// GetSlice makes cobra offer the flag again.
func (g *globs) GetSlice() []string { return *g }

func (g *globs) Set(value string) error {
	clean, err := config.CleanGlob(value)
	*g = append(*g, clean)
	return err
}

// sourceFlags select what to render.
type sourceFlags struct {
	ref            string
	clusters, only globs
}

func (s *sourceFlags) add(cmd *cobra.Command, refDefault string) {
	cmd.Flags().StringVar(&s.ref, "ref", "", "read this branch, tag or commit (default: "+refDefault+")")
	cmd.Flags().Var(&s.clusters, "clusters", "select folders by this glob instead of the configured ones; repeatable")
	cmd.ValidArgsFunction = completeRepo
	completeFlag(cmd, "ref", completeRefs)
}

func (s *sourceFlags) addWithOnly(cmd *cobra.Command) {
	s.add(cmd, "a folder's working tree, a URL's HEAD")
	cmd.Flags().Var(&s.only, "only", "limit the run to the selected folders at or below this `PATH`; repeatable")
	completeFlag(cmd, "only", s.completeSelected)
}

func (s *sourceFlags) location(env Env, args []string) fetch.Location {
	return fetch.Location{Repo: repoIn(args), Ref: s.ref, Credentials: gitstore.CredentialsFromEnv(env.Getenv)}
}

// repoIn returns the optional argument REPO or DIR.
func repoIn(args []string) string {
	if len(args) > 0 {
		return args[0]
	}
	return "."
}

func (s *sourceFlags) options(env Env) pipelines.Options {
	return pipelines.Options{Options: fetch.Options{Version: buildID(env.Version), Clusters: s.clusters, Only: s.only}}
}
