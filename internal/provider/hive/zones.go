package hive

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/run/finding"
)

// zoneSuffixes say what follows the region in a zone's name. On AWS that includes Local and Wavelength Zones.
var zoneSuffixes = map[string]*regexp.Regexp{
	"aws": regexp.MustCompile(`^([a-z]|-[a-z].+)$`), "gcp": regexp.MustCompile(`^-[a-z].*$`), "ibmcloud": regexp.MustCompile(`^-[0-9]$`),
}

// foreignZones returns a finding for each of the zones, which are listed at list, that is not of the region.
func foreignZones(rule finding.RuleID, platform, region string, zones []any, list object.Reference) []finding.Finding {
	var findings []finding.Finding
	suffix := zoneSuffixes[platform]
	for i, value := range zones {
		zone, _ := value.(string)
		rest, inRegion := strings.CutPrefix(zone, region)
		if region == "" || suffix == nil || inRegion && suffix.MatchString(rest) {
			continue
		}
		example := region + map[string]string{"aws": "a", "gcp": "-b", "ibmcloud": "-1"}[platform]
		at := object.Reference{To: list.To, Path: append(slices.Clone(list.Path), strconv.Itoa(i))}
		findings = append(findings, finding.New(rule, "%q is not a zone of the region %s", zone, region).
			Of(at).WithHint("a zone there is named like %s", example))
	}
	return findings
}

// configZones checks the zones of machines, which is at a path of the install-config.
func configZones(in *Install, platform string, machines object.Object, at ...string) []finding.Finding {
	return foreignZones(RuleInstallConfigInvalid, platform, in.Config.String("platform", platform, "region"), machines.List("zones"),
		in.InConfig(append(slices.Clone(at), "zones")...))
}

// poolZones checks the zones of each MachinePool whose ClusterDeployment is in the folder.
func poolZones(f *provider.Folder) []finding.Finding {
	var findings []finding.Finding
	for _, pool := range f.Objects.OfKind(MachinePool) {
		platform, path := Platform(pool.Map("spec", "platform")), zonesPath(pool)
		region := f.Objects.Find(clusterOfPool(pool).To).String("spec", "platform", platform, "region")
		findings = append(findings, foreignZones(RulePoolZone, platform, region, pool.List(path...), object.Reference{To: pool.ID(), Path: path})...)
	}
	return findings
}

func clusterOfPool(pool object.Object) object.Reference {
	return provider.RefByName(pool, ClusterDeployment, "spec", "clusterDeploymentRef", "name")
}
