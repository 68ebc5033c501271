package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"slipway.dev/slipway/hack/internal/archive"
)

// user is numeric, or the kubelet could not verify that it is not root.
const user = "65532:65532"

// contents is what the images of all platforms have in common.
type contents struct {
	entrypoint []string
	roots      []byte
}

// index builds an image for each PLATFORM=FILE.
func (c contents) index(programs []string) (v1.ImageIndex, error) {
	if len(programs) == 0 {
		return nil, errors.New("name at least one program, as linux/ARCH=FILE")
	}
	var index v1.ImageIndex = empty.Index
	for _, program := range programs {
		target, file, found := strings.Cut(program, "=")
		platform, err := v1.ParsePlatform(target)
		if !found || err != nil || platform.OS != "linux" || platform.Architecture == "" {
			return nil, fmt.Errorf("%q is not linux/ARCH=FILE", program)
		}
		image, err := c.image(platform, file)
		if err != nil {
			return nil, err
		}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: platform}})
	}
	return index, nil
}

func (c contents) image(platform *v1.Platform, file string) (v1.Image, error) {
	program, err := readStatic(file, platform.Architecture)
	if err != nil {
		return nil, err
	}
	files, err := c.layer(program)
	if err != nil {
		return nil, err
	}
	base := mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON)
	base, err = mutate.ConfigFile(base, &v1.ConfigFile{
		OS: platform.OS, Architecture: platform.Architecture, Variant: platform.Variant,
		Created: v1.Time{Time: epoch()},
		RootFS:  v1.RootFS{Type: "layers"},
		Config:  v1.Config{Entrypoint: c.entrypoint, User: user},
	})
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(base, files)
}

func (c contents) layer(program []byte) (v1.Layer, error) {
	var packed bytes.Buffer
	err := archive.Write(&packed, epoch(), []archive.Entry{
		{Name: "etc/ssl/certs/ca-certificates.crt", Mode: 0o644, Data: c.roots},
		{Name: "tmp/", Mode: 0o1777},
		{Name: strings.TrimPrefix(c.entrypoint[0], "/"), Mode: 0o755, Data: program},
	})
	if err != nil {
		return nil, err
	}
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(packed.Bytes())), nil }
	return tarball.LayerFromOpener(open, tarball.WithMediaType(types.OCILayer), tarball.WithCompressedCaching)
}
