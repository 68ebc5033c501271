package cli

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"slipway.dev/slipway/internal/git/gitstore"
	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/rules"
)

// A completion that fails offers nothing. The command itself reports the error.

func completeFlag(cmd *cobra.Command, name string, complete cobra.CompletionFunc) {
	_ = cmd.RegisterFlagCompletionFunc(name, complete) // the flag exists
}

// offer returns the names that start with prefix. It omits names with control characters, which the shell would
// misread.
func offer(names []string, prefix string) ([]string, cobra.ShellCompDirective) {
	return slices.DeleteFunc(names, func(name string) bool {
		return !strings.HasPrefix(name, prefix) || strings.ContainsFunc(name, unicode.IsControl)
	}), cobra.ShellCompDirectiveNoFileComp
}

func completeFiles(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveDefault
}

func completeFolders(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveFilterDirs
}

// completeRepo completes a command's only argument, a folder.
func completeRepo(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return nil, cobra.ShellCompDirectiveFilterDirs
}

// completeRefs offers the branches and tags of REPO, without contacting a server.
func completeRefs(_ *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
	repo, err := gitstore.Open(repoIn(args), gitstore.Credentials{})
	if err != nil {
		return offer(nil, prefix)
	}
	defer repo.Close()
	return offer(repo.RefNames(), prefix)
}

// completeSelected offers the folders that REPO selects, by their paths from its root.
func (s *sourceFlags) completeSelected(_ *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
	repo := source.New(tree.Folder(repoIn(args)))
	cfg, findings, err := config.Load(repo)
	if err != nil || finding.HasError(findings) {
		return offer(nil, prefix)
	}
	folders, _, _ := cfg.Select(repo, s.clusters)
	return offer(folders, prefix)
}

func completeRules(_ *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
	var ids []string
	for _, rule := range rules.All() {
		if len(args) == 0 && strings.HasPrefix(string(rule.ID), prefix) {
			ids = append(ids, cobra.CompletionWithDesc(string(rule.ID), rule.Summary))
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}

func (k *kubeFlags) completeContexts(_ *cobra.Command, _ []string, prefix string) ([]string, cobra.ShellCompDirective) {
	kubeconfig, err := k.rules("").Load()
	if err != nil {
		return offer(nil, prefix)
	}
	return offer(slices.Sorted(maps.Keys(kubeconfig.Contexts)), prefix)
}

// completeList offers the next item of a list with commas.
func completeList(items []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, prefix string) ([]string, cobra.ShellCompDirective) {
		typed := prefix[:strings.LastIndex(prefix, ",")+1]
		var lists []string
		for _, item := range items {
			if !slices.Contains(strings.Split(typed, ","), item) {
				lists = append(lists, typed+item)
			}
		}
		return offer(lists, prefix)
	}
}
