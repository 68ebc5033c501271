// Package credentials works out how an OpenShift cluster's components will get their cloud credentials.
package credentials

import (
	"slices"
	"strconv"

	"slipway.dev/slipway/internal/object"
)

// The modes. The empty one lets the cloud credential operator probe, and is not the same as Mint.
const (
	Mint        = "Mint"
	Passthrough = "Passthrough"
	Manual      = "Manual"
)

// OverrideAnnotation on a ClusterDeployment makes Hive rewrite the mode once the manifests are generated.
const OverrideAnnotation = "hive.openshift.io/override-in-cluster-credentials-mode"

// Source says what decided the mode.
type Source string

// The sources. Unknown is for an install-config that is not in Git.
const (
	Unknown         Source = ""
	Default         Source = "Default"
	InstallConfig   Source = "InstallConfig"
	Override        Source = "OverrideAnnotation"
	CloudCredential Source = "CloudCredential"
	LegacyConfigMap Source = "LegacyConfigMap"
)

// Setting is a value that may be absent, and where it is written.
type Setting struct {
	Set   bool
	Value string
	At    object.Reference
}

// Inputs are all the places where a mode can be set.
type Inputs struct {
	// Config is set if the install-config is known, even with no mode in it.
	Config Setting
	// PlatformDefault is what the installer puts in place of an empty mode.
	PlatformDefault string
	Override        Setting
	// Manifest is a CloudCredential among the user's manifests.
	Manifest Setting
	// Legacy is the key disabled of the operator's old ConfigMap.
	Legacy Setting
}

// Result is the effective mode, and what is wrong with the way that it is set.
type Result struct {
	Mode   string
	Source Source
	// At is where Source is written.
	At object.Reference
	// Invalid is true if Mode is none of the modes.
	Invalid bool
	// LegacyConflict is true if the ConfigMap disables an operator that the mode needs. Neither side wins.
	LegacyConflict bool
	// LegacyUnparsable is true if the ConfigMap's value is not a boolean, which stops the operator.
	LegacyUnparsable bool
	// ManifestConflict is true if the CloudCredential manifest contradicts a mode that is set elsewhere.
	ManifestConflict bool
}

// Valid reports whether a mode is spelled as the operator takes it.
func Valid(mode string) bool { return slices.Contains([]string{"", Mint, Passthrough, Manual}, mode) }

// Effective returns the mode that the cloud credential operator will run in.
func Effective(in Inputs) Result {
	r := configured(in)
	r.Invalid = !Valid(r.Mode)
	if in.Legacy.Set {
		disabled, err := strconv.ParseBool(in.Legacy.Value)
		r.LegacyUnparsable = err != nil
		r.LegacyConflict = disabled && r.Mode != "" && r.Mode != Manual
		if disabled && r.Mode == "" {
			r.Mode, r.Source, r.At = Manual, LegacyConfigMap, in.Legacy.At
		}
	}
	r.ManifestConflict = in.Manifest.Set && r.Source != Unknown && in.Manifest.Value != r.Mode &&
		(r.Source != LegacyConfigMap || in.Manifest.Value != "")
	return r
}

func configured(in Inputs) Result {
	switch {
	case in.Override.Set: // even an empty one
		return Result{Mode: in.Override.Value, Source: Override, At: in.Override.At}
	case in.Config.Value != "":
		return Result{Mode: in.Config.Value, Source: InstallConfig, At: in.Config.At}
	case in.PlatformDefault != "":
		return Result{Mode: in.PlatformDefault, Source: Default, At: in.Config.At}
	case in.Manifest.Value != "":
		return Result{Mode: in.Manifest.Value, Source: CloudCredential, At: in.Manifest.At}
	case in.Config.Set:
		return Result{Source: Default, At: in.Config.At}
	default:
		return Result{}
	}
}
