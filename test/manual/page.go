// Package manual runs the commands in the manual, as a reader would type them.
package manual

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"slipway.dev/slipway/test/fixture"
)

// Command is a command on a page, with the output that the page shows for it.
type Command struct {
	// Section is the heading above the command.
	Section string
	Text    string
	Output  []string
}

// Commands returns the commands in a page's sh and console blocks, in order.
func Commands(t testing.TB, page string) []Command {
	t.Helper()
	text, err := os.ReadFile(fixture.Root(t, page))
	fixture.Must(t, err)
	var commands []Command
	var section, block, hereDocumentEnd string
	for line := range strings.SplitSeq(string(text), "\n") {
		last := len(commands) - 1
		switch command, prompted := strings.CutPrefix(line, "$ "); {
		case hereDocumentEnd != "":
			commands[last].Text += "\n" + line
			if line == hereDocumentEnd {
				hereDocumentEnd = ""
			}
		case strings.HasPrefix(line, "```"):
			block = strings.TrimPrefix(line, "```")
		case block == "" && strings.HasPrefix(line, "## "):
			section = strings.TrimPrefix(line, "## ")
		case block == "sh" && line != "", block == "console" && prompted:
			commands = append(commands, Command{Section: section, Text: command})
			hereDocumentEnd = strings.TrimPrefix(regexp.MustCompile(`<<\w+$`).FindString(line), "<<")
		case block == "console":
			commands[last].Output = append(commands[last].Output, line)
		}
	}
	return commands
}
