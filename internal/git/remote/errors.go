package remote

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"regexp"
	"strings"
	"unicode"

	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
)

const maxMessage = 4096

// A messageBuffer keeps the end of a server's output, where the reason for a failure is.
type messageBuffer struct{ text []byte }

func (b *messageBuffer) Write(p []byte) (int, error) {
	b.text = append(b.text, p...)
	if over := len(b.text) - maxMessage; over > 0 {
		// Cut between words, because half of a secret would not be scrubbed.
		_, b.text, _ = bytes.Cut(b.text[over:], []byte(" "))
	}
	return len(p), nil
}

func (b *messageBuffer) String() string { return OneLine(string(b.text)) }

// OneLine replaces each run of white space and control characters with one space.
func OneLine(text string) string {
	gap := func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	}
	return strings.Join(strings.FieldsFunc(text, gap), " ")
}

// withMessage appends the server's message, if there is one, to err.
func withMessage(err error, message string) error {
	if err == nil || message == "" {
		return err
	}
	return fmt.Errorf("%w; the server said: %s", err, message)
}

func unreachable(address string, err error) error {
	if op, ok := errors.AsType[*net.OpError](err); ok {
		err = op.Err
	}
	return fmt.Errorf("cannot reach %s: %w: check the URL and the network", address, err)
}

// sha256Tail matches the rest of a SHA-256 ref's line after the 40 digits of a SHA-1.
var sha256Tail = regexp.MustCompile(`^[0-9a-f]{24} `)

// explainRefsError rewords an error from decoding the server's refs. It returns nil for nil.
func explainRefsError(err error) error {
	switch bad, ok := errors.AsType[*packp.ErrUnexpectedData](err); {
	case err == nil:
		return nil
	case ok && sha256Tail.Match(bad.Data):
		return errors.New("its object ids are sha256, and slipway reads only sha1 repositories")
	case errors.Is(err, packp.ErrEmptyInput):
		return errors.New("the server hung up: check the repository's path, and that the key or user may reach it")
	default:
		return fmt.Errorf("reading the server's refs: %s", OneLine(err.Error()))
	}
}
