package remote

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"
	"github.com/go-git/go-git/v5/plumbing/transport"
)

// ErrStale means that the ref was not at the commit that the push expected.
var ErrStale = errors.New("the ref has moved")

// RefusedError means that the server rejected a push.
type RefusedError struct {
	Reason  string // the status of the ref, or of the pack
	Message string // the output of the server and its hooks
}

func (r *RefusedError) Error() string {
	return withMessage(fmt.Errorf("the server refused the push (%s)", r.Reason), r.Message).Error()
}

var contention = regexp.MustCompile(`(?i)failed to (update|lock)|cannot lock|\.lock\b|already been updated`)

// Contended reports whether the server could not lock the ref, as when another push is moving it.
func (r *RefusedError) Contended() bool { return contention.MatchString(r.Reason + " " + r.Message) }

// Push sends a pack and moves ref from one commit to another. A zero from means that the ref must not exist.
// sent reports whether the request was sent. If it was, the outcome is unknown after any error but a RefusedError.
func (c Client) Push(ctx context.Context, ref string, from, to plumbing.Hash, pack []byte) (sent bool, err error) {
	err = c.withRetries(ctx, transport.ReceivePackServiceName, func(ctx context.Context, s session, refs *packp.AdvRefs) error {
		if refs.References[ref] != from {
			return ErrStale
		}
		if !refs.Capabilities.Supports(capability.ReportStatus) {
			return errors.New("the server does not report whether a push succeeded")
		}
		var message messageBuffer
		request := packp.NewReferenceUpdateRequest()
		request.Commands = []*packp.Command{{Name: plumbing.ReferenceName(ref), Old: from, New: to}}
		request.Packfile, request.Progress = io.NopCloser(bytes.NewReader(pack)), &message
		enable(request.Capabilities, refs, capability.ReportStatus, capability.Sideband64k, capability.Quiet)
		sent = true
		report, err := s.receivePack(ctx, request)
		if err != nil {
			return withMessage(err, message.String())
		}
		return checkReport(report, message.String())
	})
	return sent, err
}

func checkReport(report *packp.ReportStatus, message string) error {
	switch {
	case report.UnpackStatus != "ok":
		return &RefusedError{OneLine(report.UnpackStatus), message}
	case len(report.CommandStatuses) != 1:
		return withMessage(errors.New("the server gave no result for the branch"), message)
	case report.CommandStatuses[0].Status != "ok":
		return &RefusedError{OneLine(report.CommandStatuses[0].Status), message}
	default:
		return nil
	}
}

func errNoReport(cause error) error {
	return fmt.Errorf("the server gave no result: %s", OneLine(cause.Error()))
}
