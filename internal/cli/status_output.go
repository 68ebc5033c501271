package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/go-logr/logr"
	"golang.org/x/term"

	"slipway.dev/slipway/internal/hub/status"
	"slipway.dev/slipway/tasks/report"
)

func (c *statusCommand) print(s status.Snapshot) error {
	if c.format.value == "json" {
		return report.JSON(c.env.Stdout, c.view().Report(s))
	}
	_, err := io.WriteString(c.env.Stdout, c.view().Page(s))
	return err
}

// follower returns the function that prints each snapshot of a watch. It prints nothing if nothing has changed.
func (c *statusCommand) follower() func(status.Snapshot) error {
	switch {
	case !c.watch:
		return func(status.Snapshot) error { return nil }
	case c.format.value == "text" && isTerminal(c.env, c.env.Stdout):
		return c.redrawer()
	default:
		return c.logger()
	}
}

func (c *statusCommand) redrawer() func(status.Snapshot) error {
	last := ""
	return func(s status.Snapshot) error {
		_, height := terminalSize(c.env)
		frame := c.view().Frame(s, height)
		if frame == last {
			return nil
		}
		last = frame
		_, err := io.WriteString(c.env.Stdout, frame)
		return err
	}
}

func (c *statusCommand) logger() func(status.Snapshot) error {
	var last status.Snapshot
	v, out := c.view(), bufio.NewWriter(c.env.Stdout)
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return func(s status.Snapshot) error {
		for _, change := range v.Changes(last, s, time.Now()) {
			if c.format.value == "json" {
				if err := encoder.Encode(change); err != nil {
					return err
				}
			} else if change.Line != "" {
				fmt.Fprintln(out, change.Line)
			}
		}
		last = s
		return out.Flush()
	}
}

// terminalSize returns a width of 0 if standard output is not a terminal or its size is unknown.
func terminalSize(env Env) (width, height int) {
	if file, ok := env.Stdout.(*os.File); ok && isTerminal(env, file) {
		if width, height, err := term.GetSize(int(file.Fd())); err == nil && height > 0 {
			return width, height
		}
	}
	return 0, 24
}

// quietly keeps client-go from logging the errors that it also returns.
func quietly(ctx context.Context) context.Context { return logr.NewContext(ctx, logr.Discard()) }
