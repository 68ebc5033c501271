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
