package check_test

import (
	"os"
	"testing"

	"slipway.dev/slipway/test/hub"
)

var server hub.Shared

func TestMain(m *testing.M) { os.Exit(server.Run(m)) }
