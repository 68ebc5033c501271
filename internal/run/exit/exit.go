// Package exit classifies errors by who has to act, and maps each class to an exit code.
package exit

import (
	"errors"
	"fmt"
)

// The exit codes.
const (
	OK          = 0
	Input       = 1 // the config repo has errors
	Usage       = 2 // the command line is wrong
	Environment = 3 // the network, the credentials or the disk failed
)

// ErrFindings ends a run whose errors have been reported already.
var ErrFindings error = &coded{Input, errors.New("the input has errors")}

type coded struct {
	code int
	error
}

func (c *coded) Unwrap() error { return c.error }

// Usagef makes an error for a wrong command line.
func Usagef(format string, args ...any) error {
	return &coded{Usage, fmt.Errorf(format, args...)}
}

// Inputf makes an error for input that is wrong as a whole, where a finding would have no place.
func Inputf(format string, args ...any) error {
	return &coded{Input, fmt.Errorf(format, args...)}
}

// Code returns the exit code for err. An error that nobody classified is the environment's.
func Code(err error) int {
	if err == nil {
		return OK
	}
	if c, ok := errors.AsType[*coded](err); ok {
		return c.code
	}
	return Environment
}
