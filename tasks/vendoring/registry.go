package vendoring

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"

	"github.com/Masterminds/semver/v3"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"

	"slipway.dev/slipway/internal/repo/vendored"
	"slipway.dev/slipway/internal/run/exit"
)

// The media types of a chart's layer, since Helm 3.7 and before it.
const (
	chartLayer    = "application/vnd.cncf.helm.chart.content.v1.tar+gzip"
	oldChartLayer = "application/tar+gzip"
)

const registryAdvice = "check the chart's name, and log in with `helm registry login`"

func (d *downloader) fromRegistry(ctx context.Context, target vendored.Target, wanted string) (string, []byte, error) {
	return d.pull(ctx, strings.TrimPrefix(target.URL, "oci://")+"/"+target.Chart, wanted)
}

// pull returns the version and the archive of a chart in an OCI registry.
func (d *downloader) pull(ctx context.Context, location, wanted string) (version string, data []byte, err error) {
	host, chart, _ := strings.Cut(location, "/")
	registry, err := name.NewRegistry(host, name.StrictValidation)
	if err != nil {
		return "", nil, exit.Inputf("%w", err)
	}
	login, err := d.registryLogin(registry)
	if err != nil {
		return "", nil, err
	}
	client, err := d.newWeb(registryAdvice)
	if err != nil {
		return "", nil, err
	}
	repo := registry.Repo(chart)
	options := []remote.Option{remote.WithContext(ctx), remote.WithAuth(login), remote.WithTransport(encrypted{client})}
	if version, err = tagged(repo, wanted, options); err == nil {
		data, err = chartArchive(repo.Tag(strings.ReplaceAll(version, "+", "_")), options)
	}
	// The library's errors quote the server's answer, and URLs that may be signed.
	if answer, ok := errors.AsType[*transport.Error](err); ok {
		return "", nil, statusError(answer.StatusCode, host, registryAdvice)
	}
	return version, data, withoutURL(err)
}

// tagged returns the version to pull. A tag has _ for the + of a version.
func tagged(repo name.Repository, wanted string, options []remote.Option) (string, error) {
	if _, err := semver.StrictNewVersion(strings.TrimPrefix(wanted, "v")); err == nil {
		return wanted, nil // not every registry lists its tags
	}
	tags, err := remote.List(repo, options...)
	if err != nil {
		return "", err
	}
	var versions []string
	for _, tag := range tags {
		version := strings.ReplaceAll(tag, "_", "+")
		if _, err := semver.StrictNewVersion(version); err == nil || version == wanted {
			versions = append(versions, version)
		}
	}
	return choose(versions, wanted)
}

func chartArchive(tag name.Tag, options []remote.Option) ([]byte, error) {
	image, err := remote.Image(tag, options...)
	if err != nil {
		return nil, err
	}
	manifest, err := image.Manifest()
	if err != nil {
		return nil, err
	}
	for _, described := range manifest.Layers {
		if described.MediaType != chartLayer && described.MediaType != oldChartLayer {
			continue
		}
		layer, err := remote.Layer(tag.Digest(described.Digest.String()), options...)
		if err != nil {
			return nil, err
		}
		blob, err := layer.Compressed() // it checks the digest
		if err != nil {
			return nil, err
		}
		data, err := readAll(blob)
		return data, errors.Join(err, blob.Close())
	}
	return nil, exit.Inputf("the tag %s is not a Helm chart", tag.TagStr())
}

// encrypted refuses plain HTTP beyond this machine. The library would fall back to it for any private address.
type encrypted struct{ next http.RoundTripper }

func (e encrypted) RoundTrip(request *http.Request) (*http.Response, error) {
	if host := request.URL.Hostname(); request.URL.Scheme != "https" && host != "localhost" && !net.ParseIP(host).IsLoopback() {
		return nil, fmt.Errorf("%s is not used over plain HTTP", request.URL.Host)
	}
	return e.next.RoundTrip(request)
}
