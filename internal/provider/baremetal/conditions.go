package baremetal

import (
	"time"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/provider"
)

// failedReasons tell a failure from work in progress, during which SiteConfig's conditions are false too.
const failedReasons = "Failed TimedOut"

// instanceTable covers all three of a ClusterInstance's lists of conditions. Nothing assigns to it.
var instanceTable = provider.NewTable(ClusterInstance,
	provider.Faults(provider.Always, "", `ClusterInstanceValidated RenderedTemplates RenderedTemplatesValidated RenderedTemplatesApplied
		ReinstallRequestValidated ReinstallRequestProcessed`, "Push a fix for the ClusterInstance or its templates.").For(failedReasons),
	provider.Faults(provider.Install, "True", "ClusterInstallFailed", "Read why the install failed.").As(v1alpha1.PhaseFailed),
	provider.Faults(provider.Install, "", "Provisioned", "Read why the install failed.").For(failedReasons).As(v1alpha1.PhaseFailed),
	// Hosts take a while to boot, register and pass their validations.
	provider.Faults(provider.Install, "False", "ClusterInstallRequirementsMet", "Check that the hosts have booted, and are valid.").
		After(30*time.Minute),
	provider.Waits(provider.Install, "False", "ClusterInstallCompleted"),
	provider.Causes(provider.Always, "", `ReinstallPreservationDataBackedup ReinstallPreservationDataRestored
		ReinstallClusterIdentityDataDetected ReinstallRenderedManifestsDeleted ReinstallClusterReimported`).For(failedReasons),
	provider.Faults(provider.Removal, "", "RenderedTemplatesDeleted", "Find the object that SiteConfig cannot delete.").For(failedReasons),
	provider.Ignored("ClusterInstallStopped"), // Provisioned says how the install ended
)
