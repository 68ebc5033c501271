package hypershift

import (
	"cmp"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/run/finding"
)

// maxLag is the number of minor versions by which a pool may be older than its cluster.
const maxLag = 3

func release(o object.Object) ([]string, string) {
	path := []string{"spec", "release", "image"}
	return path, provider.ReleaseOfImage(o.String(path...))
}

// controlPlaneRelease returns the field that sets the release of a cluster's control plane, and the version in it.
func controlPlaneRelease(cluster object.Object) ([]string, string) {
	if path := []string{"spec", "controlPlaneRelease", "image"}; cluster.String(path...) != "" {
		return path, provider.ReleaseOfImage(cluster.String(path...))
	}
	return release(cluster)
}

// minorOf returns the minor version of a cluster's or pool's release, or 0.
func minorOf(o object.Object) int {
	_, text := release(o)
	return provider.Minor(text)
}

// releaseTag returns the tag of a release image if that names a version, and otherwise the whole image.
func releaseTag(o object.Object) string {
	path, known := release(o)
	image := o.String(path...)
	if known == "" {
		return image
	}
	image, _, _ = strings.Cut(image, "@")
	return image[strings.LastIndex(image, ":")+1:]
}

func releaseArch(o object.Object) string {
	return provider.ArchitectureOfImage(o.String("spec", "release", "image"))
}

func skipsReleaseChecks(cluster object.Object) bool {
	return cluster.Get(annotation("skip-release-image-validation")...) != nil
}

// checkUpgrade checks a cluster's change of release. A NodePool may skip minor versions, so it has no such check.
func checkUpgrade(old, o object.Object) []finding.Finding {
	var findings []finding.Finding
	_, wasRelease := release(old)
	_, isRelease := release(o)
	_, was := controlPlaneRelease(old)
	// The shared rule reports a downgrade of spec.release.
	if path, is := controlPlaneRelease(o); provider.Older(is, was) && !provider.Older(isRelease, wasRelease) {
		f := finding.New(finding.VersionDowngrade, "the control plane of a running HostedCluster goes from %s back to %s", was, is)
		findings = append(findings, f.On(o.ID(), path...))
	}
	for _, releaseOf := range []func(object.Object) ([]string, string){controlPlaneRelease, release} {
		_, from := releaseOf(old)
		if path, to := releaseOf(o); provider.MinorsBetween(from, to) > 1 {
			f := finding.New(finding.VersionSkew, "the upgrade of a HostedCluster from %s to %s skips a minor version", from, to)
			return append(findings, f.On(o.ID(), path...).WithHint("upgrade by one minor version, and let that finish before the next"))
		}
	}
	return findings
}

// poolSkew compares a pool's release with its cluster's.
func poolSkew(pool, cluster object.Object) []finding.Finding {
	path, own := release(pool)
	report := func(format string, args ...any) finding.Finding {
		return finding.New(finding.VersionSkew, format, args...).On(pool.ID(), path...)
	}
	_, plane := controlPlaneRelease(cluster)
	_, rest := release(cluster)
	for _, other := range []string{plane, rest} {
		switch ahead := provider.MinorsBetween(other, own); {
		case ahead > 0 && !skipsReleaseChecks(cluster):
			return []finding.Finding{report("a NodePool at %s is newer than its HostedCluster at %s", own, other).
				WithHint("upgrade the HostedCluster first")}
		case -ahead > maxLag:
			return []finding.Finding{report("a NodePool at %s is more than %d minor versions behind its HostedCluster at %s",
				own, maxLag, other).
				WithHint("upgrade the NodePool first; it may skip minor versions")}
		}
	}
	if provider.Older(rest, own) && provider.Minor(rest) <= provider.Minor(own) {
		return []finding.Finding{report("a NodePool at %s is newer than its HostedCluster at %s, which HyperShift does not support", own, rest).
			AsWarning()}
	}
	return nil
}

// poolArch checks a pool's architecture against its platform and its releases.
func poolArch(pool, cluster object.Object) []finding.Finding {
	arch, path := cmp.Or(pool.String("spec", "arch"), "amd64"), []string{"spec", "arch"}
	supported := map[string][]string{
		"AWS": {"amd64", "arm64"}, "Azure": {"amd64", "arm64"}, "GCP": {"amd64", "arm64"}, "None": {"amd64", "arm64"},
		"Agent": {"amd64", "arm64", "ppc64le"}, "KubeVirt": {"amd64", "s390x"}, "OpenStack": {"amd64"}, "PowerVS": {"ppc64le"},
	}[platformOf(pool)]
	const hint = "set spec.arch, or use a release whose tag ends in -multi"
	var f finding.Finding
	switch {
	case supported == nil:
		return nil
	case !slices.Contains(supported, arch): // HyperShift reports this, and carries on
		f = provider.Refused(pool, path, "HyperShift does not support %s on %s", arch, platformOf(pool)).AsWarning()
	case cmp.Or(releaseArch(cluster), arch) != arch:
		f = provider.Refused(pool, path, "the NodePool's arch is %s, and its HostedCluster's release is only for %s",
			arch, releaseArch(cluster)).
			WithHint(hint)
	case cmp.Or(releaseArch(pool), arch) != arch:
		f = provider.Refused(pool, path, "the NodePool's arch is %s, and its release is only for %s", arch, releaseArch(pool)).
			WithHint(hint).AsWarning()
	default:
		return nil
	}
	return []finding.Finding{f}
}
