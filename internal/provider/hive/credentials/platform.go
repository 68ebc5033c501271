package credentials

import (
	"maps"
	"slices"

	"slipway.dev/slipway/internal/object"
)

// Platform is what the installer allows on one platform.
type Platform struct {
	Name string
	// Allowed are the modes that may be written. The empty one always may.
	Allowed []string
	// Default is what the installer puts in place of the empty mode.
	Default string
	// MachineAPISecret is the one component Secret that every release needs in Manual mode.
	MachineAPISecret string
}

// PlatformOf returns an install-config's platform.
func PlatformOf(config object.Object) Platform {
	switch name := NameOf(config.Map("platform")); name {
	case "aws", "gcp":
		return Platform{name, []string{Mint, Passthrough, Manual}, "", name + "-cloud-credentials"}
	case "azure":
		if config.String("platform", name, "cloudName") == "AzureStackCloud" {
			return Platform{"Azure Stack", []string{Manual}, Manual, "azure-cloud-credentials"}
		}
		return Platform{name, []string{Passthrough, Manual}, "", "azure-cloud-credentials"}
	case "openstack":
		return Platform{name, []string{Passthrough}, Passthrough, ""}
	case "powervc":
		return Platform{name, []string{Passthrough}, "", ""}
	case "ibmcloud":
		return Platform{name, []string{Manual}, "", "ibmcloud-credentials"}
	case "nutanix":
		return Platform{name, []string{Manual}, Manual, "nutanix-credentials"}
	case "powervs":
		return Platform{name, []string{Manual}, Manual, ""}
	default:
		return Platform{Name: name}
	}
}

// NameOf returns the one key of a map of platforms, or the first of several.
func NameOf(platforms object.Object) string {
	return append(slices.Sorted(maps.Keys(platforms)), "")[0]
}
