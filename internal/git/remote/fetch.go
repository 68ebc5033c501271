package remote

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/pktline"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/sideband"
)

// ErrNotOffered means that the server does not hand out a commit that was asked for.
var ErrNotOffered = errors.New("the server does not offer that commit")

// Refs is what a server advertises.
type Refs struct {
	IDs    map[string]plumbing.Hash // by full name, and HEAD
	Peeled map[string]plumbing.Hash // the commits of annotated tags
	Head   string                   // the ref that HEAD names, if the server says

	capabilities *capability.List
}

func readRefs(r io.Reader) (*Refs, error) {
	buffered := bufio.NewReader(r)
	advertised := packp.NewAdvRefs()
	err := advertised.Decode(buffered)
	if bad, ok := errors.AsType[*packp.ErrUnexpectedData](err); ok && sha256Tail.Match(bad.Data) {
		return nil, errors.New("its object ids are sha256, and slipway reads only sha1 repositories")
	}
	if errors.Is(err, packp.ErrEmptyInput) {
		return nil, errors.New("the server hung up: check the repository's path, and that the key or user may reach it")
	}
	if err != nil && !errors.Is(err, packp.ErrEmptyAdvRefs) {
		return nil, fmt.Errorf("reading the server's refs: %s", oneLine(err.Error()))
	}
	refs := &Refs{IDs: advertised.References, Peeled: advertised.Peeled, capabilities: advertised.Capabilities}
	if advertised.Head != nil {
		refs.IDs["HEAD"] = *advertised.Head
	}
	for _, symbolic := range advertised.Capabilities.Get(capability.SymRef) {
		if target, ok := strings.CutPrefix(symbolic, "HEAD:"); ok {
			refs.Head = target
		}
	}
	return refs, nil
}

// sha256Tail matches what is left of a ref's line after the 40 digits of a SHA-1.
var sha256Tail = regexp.MustCompile(`^[0-9a-f]{24} `)

// agree turns on those of the capabilities that the server has.
func (r *Refs) agree(list *capability.List, wanted ...capability.Capability) {
	for _, c := range wanted {
		if r.capabilities.Supports(c) {
			_ = list.Set(c) // Fails only for one that takes an argument.
		}
	}
}

// offers reports whether the server lets a client ask for id.
func (r *Refs) offers(id plumbing.Hash) bool {
	return r.capabilities.Supports(capability.AllowReachableSHA1InWant) || slices.Contains(slices.Collect(maps.Values(r.IDs)), id)
}

// List returns the server's refs.
func (c *Client) List(ctx context.Context) (refs *Refs, err error) {
	err = c.converse(ctx, uploadPack, func(_ context.Context, s *session) error {
		refs = s.refs
		return nil
	})
	return refs, err
}

// Fetch returns a pack of the commits that choose picks, with depth commits of history, or all for 0.
func (c *Client) Fetch(ctx context.Context, depth int, choose func(*Refs) ([]plumbing.Hash, error)) (pack []byte, err error) {
	// Over HTTP a ref may be rewritten between the listing and the request.
	const attempts = 3
	for range attempts {
		err = c.converse(ctx, uploadPack, func(ctx context.Context, s *session) error {
			wants, err := choose(s.refs)
			if err == nil {
				pack, err = s.fetch(ctx, wants, depth)
			}
			return err
		})
		if !errors.Is(err, ErrNotOffered) {
			break
		}
	}
	return pack, err
}

func (s *session) fetch(ctx context.Context, wants []plumbing.Hash, depth int) ([]byte, error) {
	request, err := s.uploadRequest(wants, depth)
	if err != nil {
		return nil, err
	}
	var body bytes.Buffer
	if err := errors.Join(request.Encode(&body), pktline.NewEncoder(&body).EncodeString("done\n")); err != nil {
		return nil, err
	}
	answer, err := s.send(ctx, body.Bytes(), nil)
	if err != nil {
		return nil, err
	}
	answer = bufio.NewReaderSize(answer, 64<<10)
	if err := skipToPack(answer); err != nil {
		return nil, err
	}
	var said transcript
	pack, err := io.ReadAll(demultiplex(answer, request.Capabilities, &said))
	if err != nil {
		return nil, withMessage(fmt.Errorf("receiving the pack: %s", oneLine(err.Error())), said.String())
	}
	return pack, nil
}

func (s *session) uploadRequest(wants []plumbing.Hash, depth int) (*packp.UploadRequest, error) {
	if slices.ContainsFunc(wants, func(id plumbing.Hash) bool { return !s.refs.offers(id) }) {
		// Such a commit can only be had as part of the history of some ref.
		wants, depth = slices.Collect(maps.Values(s.refs.IDs)), 0
	}
	if len(wants) == 0 {
		return nil, ErrNotOffered
	}
	request := packp.NewUploadRequest()
	request.Wants = wants
	// Azure DevOps insists on multi_ack. It changes nothing for a client that has no objects.
	s.refs.agree(request.Capabilities, capability.MultiACKDetailed)
	if !request.Capabilities.Supports(capability.MultiACKDetailed) {
		s.refs.agree(request.Capabilities, capability.MultiACK)
	}
	s.refs.agree(request.Capabilities, capability.Sideband64k, capability.OFSDelta, capability.NoProgress, capability.Shallow)
	if request.Capabilities.Supports(capability.Shallow) {
		request.Depth = packp.DepthCommits(depth)
	}
	return request, nil
}

// skipToPack reads past the list of shallow commits to the NAK that answers a client with no objects.
func skipToPack(answer io.Reader) error {
	lines := pktline.NewScanner(answer)
	for lines.Scan() {
		if bytes.HasPrefix(lines.Bytes(), []byte("NAK")) {
			return nil
		}
	}
	switch err := lines.Err(); {
	case err == nil:
		return errors.New("the server hung up before it sent the pack")
	case strings.Contains(err.Error(), "not our ref"):
		return ErrNotOffered
	default:
		return fmt.Errorf("asking for the pack: %s", oneLine(err.Error()))
	}
}

// demultiplex parts the data of an answer from the server's messages.
func demultiplex(answer io.Reader, agreed *capability.List, messages io.Writer) io.Reader {
	if !agreed.Supports(capability.Sideband64k) {
		return answer
	}
	data := sideband.NewDemuxer(sideband.Sideband64k, answer)
	data.Progress = messages
	return data
}
