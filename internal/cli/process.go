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
	"runtime"
	"syscall"
)

// Main sets the process up, runs the command line and returns the exit code.
func Main(version string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	env := Env{Version: version, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv, Patience: patience}
	confineLibraries()
	// A render makes much garbage and keeps little, so the collector would run all the time on its small heap.
	// This counts as heap, and takes no memory because it is never touched.
	if len(os.Args) < 2 || os.Args[1] != "controller" {
		defer runtime.KeepAlive(make([]byte, 64<<20))
	}
	return Run(ctx, env, os.Args[1:])
}

// confineLibraries holds kustomize to the repo. It would fetch URLs through the default transport, should one slip
// past the vetting, and it prints warnings, once per cluster and with values in them, straight to standard error.
func confineLibraries() {
	http.DefaultTransport = &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
		return nil, errors.New("slipway opens no connection for a render")
	}}
	log.SetOutput(io.Discard)
	if null, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0); err == nil {
		os.Stderr = null
	}
}
