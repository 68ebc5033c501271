package cli

import (
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
)

// Main sets the process up, runs the command line and returns the exit code.
func Main(version string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	// kustomize would fetch a URL through the default transport, should one get past the checks of the source.
	http.DefaultTransport = &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
		return nil, errors.New("slipway opens no connection for a render")
	}}
	log.SetOutput(io.Discard) // kustomize logs warnings once per cluster, with values in them
	return Run(ctx, Env{
		Version: version, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv,
		ProgressDelay: progressDelay, ownsProcess: true,
	}, os.Args[1:])
}

// prepareRender sets up the process for a command that renders. Call done before connecting to a hub, whose login
// plugin may prompt on standard error.
func (env Env) prepareRender(gc *collector) (done func()) {
	if !env.ownsProcess {
		return func() {}
	}
	if env.Getenv("GOGC") == "" && env.Getenv("GOMEMLIMIT") == "" {
		gc.pace()
	}
	// kustomize prints its deprecation warnings to os.Stderr, once per cluster, and accepts no writer.
	// A nil file fails every write. slipway's own output goes to env.Stderr.
	stderr := os.Stderr
	os.Stderr = nil
	return func() { os.Stderr = stderr }
}
