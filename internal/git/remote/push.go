package remote

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"
)

// ErrStale means that the ref was not where the push would have moved it from.
var ErrStale = errors.New("the ref has moved")

// RefusedError is a server's answer that it did not move the ref.
type RefusedError struct {
	Reason  string // its status for the ref, or for the pack
	Message string // what it and its hooks printed
}

func (r *RefusedError) Error() string {
	return withMessage(fmt.Errorf("the server refused the push (%s)", r.Reason), r.Message).Error()
}

var contention = regexp.MustCompile(`(?i)failed to (update|lock)|cannot lock|\.lock\b|already been updated`)

// Contended reports whether the server could not lock the ref, as when another push is moving it.
func (r *RefusedError) Contended() bool { return contention.MatchString(r.Reason + " " + r.Message) }

// Push sends a pack and moves ref from one commit to another. A zero from means that the ref must not exist.
// sent reports whether it got as far as asking, after which an error other than a RefusedError leaves the outcome open.
func (c *Client) Push(ctx context.Context, ref string, from, to plumbing.Hash, pack []byte) (sent bool, err error) {
	err = c.converse(ctx, receivePack, func(ctx context.Context, s *session) error {
		if s.refs.IDs[ref] != from {
			return ErrStale
		}
		if !s.refs.capabilities.Supports(capability.ReportStatus) {
			return errors.New("the server does not report whether a push succeeded")
		}
		request := packp.NewReferenceUpdateRequest()
		request.Commands = []*packp.Command{{Name: plumbing.ReferenceName(ref), Old: from, New: to}}
		s.refs.agree(request.Capabilities, capability.ReportStatus, capability.Sideband64k, capability.Quiet)
		var commands bytes.Buffer
		if err := request.Encode(&commands); err != nil {
			return err
		}
		sent = true
		answer, err := s.send(ctx, commands.Bytes(), pack)
		if err != nil {
			return err
		}
		return readReport(answer, request.Capabilities)
	})
	return sent, err
}

func readReport(answer io.Reader, agreed *capability.List) error {
	// To the end, so that the server's hooks finish and all their words arrive.
	var said transcript
	data, readErr := io.ReadAll(demultiplex(answer, agreed, &said))
	report := packp.NewReportStatus()
	if err := report.Decode(bytes.NewReader(data)); err != nil {
		return withMessage(fmt.Errorf("the server gave no result: %s", oneLine(cmp.Or(readErr, err).Error())), said.String())
	}
	switch {
	case report.UnpackStatus != "ok":
		return &RefusedError{oneLine(report.UnpackStatus), said.String()}
	case len(report.CommandStatuses) != 1:
		return withMessage(errors.New("the server gave no result for the branch"), said.String())
	case report.CommandStatuses[0].Status != "ok":
		return &RefusedError{oneLine(report.CommandStatuses[0].Status), said.String()}
	default:
		return nil
	}
}
