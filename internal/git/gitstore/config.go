package gitstore

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/text/charset"
)

// config is a repository's configuration by key, as `git config --list` prints it. It follows no include.
// go-git's parser rejects files that Git accepts, such as one that is not UTF-8.
type config map[string][]string

func readConfig(dir gitDir) (config, error) {
	c := config{}
	for _, name := range []string{"config", "config.worktree"} {
		data, err := os.ReadFile(dir.path(name))
		if err != nil && !absent(err) {
			return nil, err
		}
		// The error quotes no line, which may hold a token.
		if !c.parse(strings.ReplaceAll(string(charset.Decode(data)), "\r\n", "\n")) {
			return nil, fmt.Errorf("%s is not a valid Git configuration file", dir.path(name))
		}
	}
	return c, c.checkExtensions()
}

var (
	configBlank   = regexp.MustCompile(`^(?:\s+|[#;].*)`)
	configSection = regexp.MustCompile(`^\[([A-Za-z0-9.-]*)(?:\s+"((?:[^"\\\n]|\\.)*)")?\]`)
	configEntry   = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9-]*)[ \t]*(?:(=)((?:[^"\\#;\n]|\\(?s:.)?|"(?:[^"\\\n]|\\(?s:.))*")*))?`)
	configEscape  = regexp.MustCompile(`\\(.)`)
)

// parse adds the entries of a file, and reports whether it is well formed.
func (c config) parse(text string) bool {
	unquote := strings.NewReplacer("\\\n", "", `\\`, `\`, `\"`, `"`, `\n`, "\n", `\t`, "\t", `\b`, "\b", `"`, "")
	for section := ""; text != ""; {
		token := configBlank.FindString(text)
		if m := configSection.FindStringSubmatch(text); m != nil {
			token, section = m[0], strings.ToLower(m[1])+"."
			if m[2] != "" {
				section += configEscape.ReplaceAllString(m[2], "$1") + "."
			}
		} else if m := configEntry.FindStringSubmatch(text); m != nil {
			key, value := section+strings.ToLower(m[1]), "true"
			if m[2] != "" {
				value = unquote.Replace(strings.Trim(m[3], " \t"))
			}
			token, c[key] = m[0], append(c[key], value)
		}
		if token == "" {
			return false
		}
		text = text[len(token):]
	}
	return true
}

// get returns the last value of a key, or "".
func (c config) get(key string) string {
	if values := c[key]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

func (c config) isTrue(key string) bool {
	return !slices.Contains([]string{"", "false", "no", "off", "0"}, strings.ToLower(c.get(key)))
}

// remotes returns the sorted names of the remotes.
func (c config) remotes() []string {
	var names []string
	for key := range c {
		rest, isRemote := strings.CutPrefix(key, "remote.")
		if name, isURL := strings.CutSuffix(rest, ".url"); isRemote && isURL {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// remoteFor returns the remote that a branch follows, else origin, else the first, else "".
func (c config) remoteFor(branch string) string {
	remotes := c.remotes()
	for _, name := range append([]string{c.get("branch." + branch + ".remote"), "origin"}, remotes...) {
		if slices.Contains(remotes, name) {
			return name
		}
	}
	return ""
}

func (c config) isPartial() bool {
	return c.get("extensions.partialclone") != "" ||
		slices.ContainsFunc(c.remotes(), func(name string) bool { return c.isTrue("remote." + name + ".promisor") })
}

// checkExtensions refuses a format that this package would misread or damage.
func (c config) checkExtensions() error {
	for key := range c {
		name, isExtension := strings.CutPrefix(key, "extensions.")
		switch value := strings.ToLower(c.get(key)); {
		case !isExtension:
		case name == "objectformat" && value != "sha1":
			return fmt.Errorf("its object ids are %s, and slipway reads only sha1 repositories", value)
		case name == "refstorage" && value != "files":
			return fmt.Errorf("its refs are kept as %s: run `git refs migrate --ref-format=files`, or give the server's URL", value)
		case slices.Contains([]string{
			"objectformat", "refstorage", "worktreeconfig", "relativeworktrees", "partialclone", "preciousobjects", "noop", "noop-v1",
		}, name):
		case cmp.Or(c.get("core.repositoryformatversion"), "0") != "0":
			return fmt.Errorf("it needs the Git extension %s, which slipway does not know: give the server's URL", name)
		}
	}
	return nil
}
