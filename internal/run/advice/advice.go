// Package advice has the fixes that differ between the command line and a Fleet.
//
// A step's error reaches the controller only as text in a Tekton result, so it cannot carry a type. Errors end with these
// constants instead, which lets either wording change without breaking the other.
package advice

import "strings"

// The fixes, as worded for the command line.
const (
	SetToken      = "set SLIPWAY_GIT_TOKEN or SLIPWAY_GIT_CREDENTIALS"
	SetSSHKey     = "set SLIPWAY_SSH_KEY_FILE, SLIPWAY_GIT_CREDENTIALS or SSH_AUTH_SOCK"
	SetCA         = "name its CA in SLIPWAY_GIT_CA_FILE"
	SetKnownHosts = "name the file in SLIPWAY_SSH_KNOWN_HOSTS"
	SetPassphrase = "set SLIPWAY_SSH_PASSPHRASE"
	KeepClusters  = "pass the same --clusters"
	OtherBranch   = "another --branch"
	Rollback      = "pass --rollback"
)

// ForFleet returns a message with each fix worded for a Fleet.
func ForFleet(message string) string {
	return strings.NewReplacer(
		SetToken, "name a Secret with the keys username and password in secretRef",
		SetSSHKey, "name a Secret with the key ssh-privatekey in secretRef",
		SetCA, "put its CA in the Secret's key ca.crt",
		SetKnownHosts, "put it in the Secret's key known_hosts",
		SetPassphrase, "put it in the Secret's key passphrase",
		KeepClusters, "set spec.source.clusters back",
		OtherBranch, "another spec.output.branch",
		Rollback, "pin it in spec.source.revision",
	).Replace(message)
}
