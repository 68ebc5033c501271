package object

import (
	"cmp"
	"regexp"

	"k8s.io/apimachinery/pkg/util/version"
)

var (
	// releaseVersion finds 4.19.3 or 4.20.0-rc.1 in an image tag or the name of an image set, without what follows (-multi).
	releaseVersion = regexp.MustCompile(`\d+\.\d+\.\d+(-(ec|fc|rc)\.\d+)?`)
	imageTag       = regexp.MustCompile(`:([^/:@]+)(@.*)?$`)
)

// VersionOf returns the version that a cluster object or pool declares, or "" where the source does not spell it out.
func (s Set) VersionOf(o Object) string {
	if o.Kind() != ClusterDeployment && o.Kind() != ClusterPool {
		_, own := o.RunningVersion()
		_, controlPlanes := s.Find(o.Referent("spec", "controlPlaneRef")).RunningVersion()
		return cmp.Or(own, controlPlanes)
	}
	if image := o.String("spec", "provisioning", "releaseImage"); image != "" {
		return VersionOfImage(image)
	}
	name := cmp.Or(o.String("spec", "provisioning", "imageSetRef", "name"), o.String("spec", "imageSetRef", "name"))
	image := s.Find(ID{Kind: ClusterImageSet, Name: name}).String("spec", "releaseImage")
	return cmp.Or(VersionOfImage(image), releaseVersion.FindString(name))
}

// RunningVersion returns the field whose change upgrades a running cluster or pool, if the kind has one, and the version in it.
func (o Object) RunningVersion() (path []string, version string) {
	switch kind := o.Kind(); {
	case kind == HostedCluster || kind == NodePool:
		path = []string{"spec", "release", "image"}
		return path, VersionOfImage(o.String(path...))
	case kind == CAPICluster:
		path = []string{"spec", "topology", "version"}
	case kind == MachineDeployment || kind == CAPIMachinePool:
		path = []string{"spec", "template", "spec", "version"}
	case kind.Group == GroupControlPlane && kind.isVital():
		path = []string{"spec", "version"}
	}
	return path, o.String(path...)
}

// VersionOfImage returns the version in the tag of a release image, or "".
func VersionOfImage(image string) string {
	if m := imageTag.FindStringSubmatch(image); m != nil {
		return releaseVersion.FindString(m[1])
	}
	return ""
}

// Older reports whether version a is known to come before b.
func Older(a, b string) bool {
	va, errA := version.Parse(a)
	vb, errB := version.Parse(b)
	return errA == nil && errB == nil && va.LessThan(vb)
}
