package drive

import (
	"os"
	"os/exec"
	"testing"

	"slipway.dev/slipway/internal/cli"
	"slipway.dev/slipway/test/fixture"
)

const asSlipway = "SLIPWAY_TEST_IS_SLIPWAY"

// BeSlipway lets a test binary stand in for the real one, which spares linking that. Call it first in TestMain.
func BeSlipway() {
	if os.Getenv(asSlipway) != "" {
		os.Exit(cli.Main("test"))
	}
}

// Command returns a slipway process that has not been started, with just this environment. It needs BeSlipway.
func Command(t testing.TB, environ []string, args ...string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	fixture.Must(t, err)
	cmd := exec.CommandContext(t.Context(), self, args...)
	cmd.Env = append([]string{asSlipway + "=1"}, environ...)
	return cmd
}
