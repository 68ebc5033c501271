package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/sideband"
	"github.com/go-git/go-git/v5/plumbing/transport"
)

// ErrNotOffered means that the server does not serve a requested commit.
var ErrNotOffered = errors.New("the server does not offer that commit")

// List returns the server's refs.
func (c Client) List(ctx context.Context) (refs *packp.AdvRefs, err error) {
	err = c.withRetries(ctx, transport.UploadPackServiceName, func(_ context.Context, _ session, listed *packp.AdvRefs) error {
		refs = listed
		return nil
	})
	return refs, err
}

// Extent is how much to fetch.
type Extent struct {
	// Depth is the number of commits of history, or 0 for all.
	Depth int
	// CommitsOnly leaves out folders and files, if the server can.
	CommitsOnly bool
}

// Fetch returns a pack of the commits that choose returns, and whether it asked the server to leave out their files.
func (c Client) Fetch(
	ctx context.Context, extent Extent, choose func(*packp.AdvRefs) ([]plumbing.Hash, error),
) (pack []byte, filtered bool, err error) {
	// Over HTTP a ref may be rewritten between the listing and the request.
	const attempts = 3
	for range attempts {
		err = c.withRetries(ctx, transport.UploadPackServiceName, func(ctx context.Context, s session, refs *packp.AdvRefs) error {
			wants, err := choose(refs)
			if err != nil {
				return err
			}
			request := newUploadRequest(refs, wants, extent.Depth)
			if filtered = extent.CommitsOnly && refs.Capabilities.Supports(capability.Filter); filtered {
				enable(request.Capabilities, refs, capability.Filter)
				request.Filter = packp.FilterTreeDepth(0)
			}
			pack, err = fetchPack(ctx, s, request)
			return err
		})
		if !errors.Is(err, ErrNotOffered) {
			break
		}
	}
	return pack, filtered, err
}

func fetchPack(ctx context.Context, s session, request *packp.UploadPackRequest) ([]byte, error) {
	if len(request.Wants) == 0 {
		return nil, ErrNotOffered
	}
	response, err := s.uploadPack(ctx, request)
	if err != nil {
		return nil, err
	}
	var message messageBuffer
	pack, err := io.ReadAll(demultiplex(response, request.Capabilities, &message))
	if err != nil {
		return nil, withMessage(fmt.Errorf("receiving the pack: %s", OneLine(err.Error())), message.String())
	}
	return pack, nil
}

func newUploadRequest(refs *packp.AdvRefs, wants []plumbing.Hash, depth int) *packp.UploadPackRequest {
	tips := slices.Collect(maps.Values(refs.References))
	if refs.Head != nil {
		tips = append(tips, *refs.Head)
	}
	unlisted := slices.ContainsFunc(wants, func(id plumbing.Hash) bool { return !slices.Contains(tips, id) })
	if unlisted && !refs.Capabilities.Supports(capability.AllowReachableSHA1InWant) {
		// Such a commit can only be fetched as part of the history of some ref.
		wants, depth = tips, 0
	}
	request := packp.NewUploadPackRequest()
	request.Wants = wants
	// Azure DevOps requires multi_ack. It changes nothing for a client that has no objects.
	enable(request.Capabilities, refs, capability.MultiACKDetailed)
	if !request.Capabilities.Supports(capability.MultiACKDetailed) {
		enable(request.Capabilities, refs, capability.MultiACK)
	}
	enable(request.Capabilities, refs, capability.Sideband64k, capability.OFSDelta, capability.NoProgress, capability.Shallow)
	if request.Capabilities.Supports(capability.Shallow) {
		request.Depth = packp.DepthCommits(depth)
	}
	return request
}

// enable adds to list those of the wanted capabilities that the server supports.
func enable(list *capability.List, server *packp.AdvRefs, wanted ...capability.Capability) {
	for _, c := range wanted {
		if server.Capabilities.Supports(c) {
			_ = list.Set(c) // Fails only for a capability that takes an argument.
		}
	}
}

// explainUploadError rewords an error that came in place of a pack. Git's protocol has no error codes.
func explainUploadError(err error) error {
	switch {
	case errors.Is(err, transport.ErrEmptyUploadPackRequest): // go-git's error for an empty response
		return errors.New("the server hung up before it sent the pack")
	case strings.Contains(err.Error(), "not our ref"):
		return ErrNotOffered
	default:
		return fmt.Errorf("asking for the pack: %s", OneLine(err.Error()))
	}
}

// demultiplex returns the data of a response, and writes the server's messages to messages.
func demultiplex(response io.Reader, enabled *capability.List, messages io.Writer) io.Reader {
	if !enabled.Supports(capability.Sideband64k) {
		return response
	}
	data := sideband.NewDemuxer(sideband.Sideband64k, response)
	data.Progress = messages
	return data
}
