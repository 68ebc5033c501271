package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/tasks/report"
)

// The versions of a build from outside Git: by the go command, and by make.
const unreleased, unreleasedByMake = "dev", "devel"

// release returns the version that the linker stamped, or else the one that the go command recorded.
func release(stamped string) string {
	if info, ok := debug.ReadBuildInfo(); ok && stamped == "" && info.Main.Version != "(devel)" {
		stamped = info.Main.Version
	}
	return cmp.Or(stamped, unreleased)
}

// buildID distinguishes any two builds that may render differently, so that one does not trust the other's lock.
func buildID(stamped string) string {
	version := release(stamped)
	if version != unreleased && version != unreleasedByMake && !strings.HasSuffix(version, "dirty") {
		return version
	}
	// The start of a Go program holds its build id.
	head := make([]byte, 64<<10)
	if name, err := os.Executable(); err == nil {
		if file, err := os.Open(name); err == nil {
			defer file.Close()
			_, _ = io.ReadFull(file, head) // a short read is as good
		}
	}
	return version + "." + fleet.ShortHash(head)
}

func newVersion(env Env) *cobra.Command {
	cmd := &cobra.Command{Use: "version", Short: "Print the version", Example: "  slipway version -o json", Args: cobra.NoArgs}
	format := addFormat(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		version, platform := release(env.Version), runtime.GOOS+"/"+runtime.GOARCH
		if format.value == "json" {
			return report.JSON(env.Stdout, map[string]string{"version": version, "go": runtime.Version(), "platform": platform})
		}
		_, err := fmt.Fprintf(env.Stdout, "slipway %s (%s, %s)\n", version, runtime.Version(), platform)
		return err
	}
	return cmd
}
