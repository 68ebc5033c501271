package provider

import (
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"
)

var (
	releaseVersion = regexp.MustCompile(`\d+\.\d+\.\d+(-(ec|fc|rc)\.\d+)?`)
	imageTag       = regexp.MustCompile(`:([^/:@]+)(@.*)?$`)
)

// ReleaseIn returns the OpenShift version in a name, such as 4.19.3 or 4.20.0-rc.1, without a suffix such as -multi.
func ReleaseIn(name string) string { return releaseVersion.FindString(name) }

// ReleaseOfImage returns the version in the tag of an OpenShift release image, or "".
func ReleaseOfImage(image string) string {
	if m := imageTag.FindStringSubmatch(image); m != nil {
		return ReleaseIn(m[1])
	}
	return ""
}

// ArchitectureOfImage returns the only architecture of an OpenShift release image, or "" if it has several or its tag does not say.
func ArchitectureOfImage(image string) string {
	tagged, _, _ := strings.Cut(image, "@")
	names := map[string]string{"x86_64": "amd64", "aarch64": "arm64", "ppc64le": "ppc64le", "s390x": "s390x"}
	return names[tagged[strings.LastIndex(tagged, "-")+1:]]
}

// Older reports whether a and b are versions, and a comes before b.
func Older(a, b string) bool {
	va, errA := version.Parse(a)
	vb, errB := version.Parse(b)
	return errA == nil && errB == nil && va.LessThan(vb)
}

// MinorOf5 is the minor version of OpenShift 4 that 5.0 stands for.
const MinorOf5 = 23

// Minor returns the minor version of a release as OpenShift 4 would count it, or 0 if that is unknown.
func Minor(text string) int {
	v, err := version.ParseGeneric(text)
	switch {
	case err == nil && v.Major() == 4:
		return int(v.Minor())
	case err == nil && v.Major() == 5:
		return int(v.Minor()) + MinorOf5
	default:
		return 0
	}
}

// MinorsBetween returns the number of minor versions by which to is ahead, or 0 if either is unknown.
func MinorsBetween(from, to string) int {
	if Minor(from) == 0 || Minor(to) == 0 {
		return 0
	}
	return Minor(to) - Minor(from)
}
