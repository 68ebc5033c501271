package vendoring

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"helm.sh/helm/v4/pkg/chart/loader/archive"
	"sigs.k8s.io/yaml"

	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/repo/vendored"
	"slipway.dev/slipway/internal/run/exit"
)

// chart gets a chart at the pinned version, or else at the one that `helm pull` would choose.
// Helm's own clients are not used, because they bring in its plugin runtime.
func (d *downloader) chart(ctx context.Context, target vendored.Target, pinned string, c *content) error {
	wanted := cmp.Or(pinned, target.Ref)
	if wanted == "" && target.Devel {
		wanted = ">0.0.0-0"
	}
	pull := d.fromRepository
	if strings.HasPrefix(target.URL, "oci://") {
		pull = d.fromRegistry
	}
	version, data, err := pull(ctx, target, wanted)
	if err != nil {
		return err
	}
	files, err := unpack(data, target.Path)
	if err != nil {
		return err
	}
	c.entry.Version, c.entry.Download, c.files = version, digestOf(data), tree.Memory(files)
	return nil
}

// A catalog is the index.yaml of a chart repository.
type catalog struct {
	Entries map[string][]release `json:"entries"`
}

type release struct {
	Version string   `json:"version"`
	URLs    []string `json:"urls"`
}

func (d *downloader) fromRepository(ctx context.Context, target vendored.Target, wanted string) (string, []byte, error) {
	repo, err := url.Parse(target.Address)
	if err != nil {
		return "", nil, withoutURL(err)
	}
	client, err := d.repositoryClient(repo)
	if err != nil {
		return "", nil, err
	}
	repo.User = nil
	index := repo.JoinPath("index.yaml")
	releases, err := d.releases(ctx, client, index.String(), target.Chart)
	if err != nil {
		return "", nil, err
	}
	var versions []string
	for _, r := range releases {
		versions = append(versions, r.Version)
	}
	version, err := choose(versions, wanted)
	if err != nil {
		return "", nil, err
	}
	urls := releases[slices.Index(versions, version)].URLs
	if len(urls) == 0 {
		return "", nil, exit.Inputf("the repository has no URL for version %s", version)
	}
	at, err := index.Parse(urls[0])
	if err != nil {
		return "", nil, exit.Inputf("the repository has a malformed URL for version %s", version)
	}
	if at.Scheme == "oci" {
		name, _, _ := strings.Cut(at.Path, ":")
		_, data, err := d.pull(ctx, at.Host+name, version)
		return version, data, err
	}
	if at.Host == repo.Host && at.RawQuery == "" {
		at.RawQuery = repo.RawQuery // a signature for the whole repository
	}
	data, err := client.get(ctx, at.String())
	return version, data, err
}

func (d *downloader) releases(ctx context.Context, client *web, index, chart string) ([]release, error) {
	if d.catalogs[index] == nil {
		data, err := client.get(ctx, index)
		if err != nil {
			return nil, fmt.Errorf("reading index.yaml: %w", err)
		}
		var c catalog
		if yaml.Unmarshal(data, &c) != nil || c.Entries == nil {
			return nil, exit.Inputf("its index.yaml is not that of a chart repository")
		}
		d.catalogs[index] = &c
	}
	releases := d.catalogs[index].Entries[chart]
	if len(releases) == 0 {
		return nil, exit.Inputf("the repository has no such chart")
	}
	return releases, nil
}

// choose returns the version that is spelled as wanted, or else the highest in that range. No range means any release.
func choose(versions []string, wanted string) (string, error) {
	if wanted != "" && slices.Contains(versions, wanted) {
		return wanted, nil
	}
	constraint, err := semver.NewConstraint(cmp.Or(wanted, "*"))
	if err != nil {
		return "", exit.Inputf("%q is not a version or a range of versions", wanted)
	}
	var best *semver.Version
	for _, text := range versions {
		if v, err := semver.NewVersion(text); err == nil && constraint.Check(v) && (best == nil || v.GreaterThan(best)) {
			best = v
		}
	}
	if best == nil {
		return "", exit.Inputf("none of its %d versions matches %s", len(versions), constraint)
	}
	return best.Original(), nil
}

// unpack returns the files of a chart's archive, below dir. As with `helm pull`, a link becomes an empty file.
func unpack(data []byte, dir string) (map[string][]byte, error) {
	if unzipped, err := gzip.NewReader(bytes.NewReader(data)); err == nil { // Helm's own limit ignores headers
		if size, _ := io.CopyN(io.Discard, unzipped, limit.Vendored+1); size > limit.Vendored {
			return nil, errTooLarge
		}
	}
	members, err := archive.LoadArchiveFiles(bytes.NewReader(data))
	if err != nil {
		return nil, exit.Inputf("its archive is refused: %w", err)
	}
	files := map[string][]byte{}
	for _, member := range members {
		if !steersGit(member.Name) {
			files[path.Join(dir, member.Name)] = member.Data
		}
	}
	for name := range files {
		for above := path.Dir(name); above != dir; above = path.Dir(above) {
			if _, clash := files[above]; clash {
				return nil, exit.Inputf("its archive is refused: %q is both a folder and a file or link", above)
			}
		}
	}
	if _, ok := files[dir+"/Chart.yaml"]; !ok {
		return nil, exit.Inputf("its archive has no Chart.yaml")
	}
	return files, nil
}
