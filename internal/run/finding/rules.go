package finding

import (
	"embed"
	"iter"
	"slices"
)

// RuleID names a rule.
type RuleID string

// The rules.
const (
	BuildFailed      RuleID = "build-failed"
	ConfigInvalid    RuleID = "config-invalid"
	RemoteInput      RuleID = "remote-input"
	LimitExceeded    RuleID = "limit-exceeded"
	PatchFailed      RuleID = "patch-failed"
	ClusterDestroyed RuleID = "cluster-destroyed"
	ObjectConflict   RuleID = "object-conflict"
	ObjectShared     RuleID = "object-shared"
	NamespaceMissing RuleID = "namespace-missing"
	ArgoCDUnsafe     RuleID = "argocd-unsafe"

	PatchUnmatched   RuleID = "patch-unmatched"
	ScalarMangled    RuleID = "scalar-mangled"
	SchemaInvalid    RuleID = "schema-invalid"
	SecretPlaintext  RuleID = "secret-plaintext"
	ImmutableField   RuleID = "immutable-field"
	VersionDowngrade RuleID = "version-downgrade"
	InstallOnly      RuleID = "install-only"

	ReferenceMissing      RuleID = "reference-missing"
	InstallConfigInvalid  RuleID = "install-config-invalid"
	CustomizationInvalid  RuleID = "customization-invalid"
	CustomizationIgnored  RuleID = "customization-ignored"
	InventoryInvalid      RuleID = "inventory-invalid"
	CredentialsMode       RuleID = "credentials-mode"
	CredentialsConflict   RuleID = "credentials-conflict"
	CredentialsIncomplete RuleID = "credentials-incomplete"
	CredentialsLegacy     RuleID = "credentials-legacy"
	RegistrationInvalid   RuleID = "registration-invalid"
	ComponentInvalid      RuleID = "component-invalid"

	CAPIDeprecated RuleID = "capi-deprecated"
	CAPILossy      RuleID = "capi-lossy"
	CAPIManual     RuleID = "capi-manual"
)

// Rule describes a rule. What it checks is a function in tasks/check, unless an earlier stage reports it.
type Rule struct {
	ID       RuleID   `json:"id"`
	Severity Severity `json:"severity"`
	// Fixed rules cannot be waived, lowered or skipped.
	Fixed   bool   `json:"fixed"`
	Summary string `json:"summary"`
}

var catalog = []Rule{
	{BuildFailed, Error, true, "kustomize fails, or gives nothing"},
	{ConfigInvalid, Error, true, "slipway.yaml or a Customization is wrong"},
	{RemoteInput, Error, true, "a kustomization needs the network, Helm or a plugin"},
	{LimitExceeded, Error, true, "the input is beyond one of the limits"},
	{PatchFailed, Error, true, "a Customization's patch cannot apply"},
	{ClusterDestroyed, Error, true, "a vital object is removed or renamed without consent"},
	{PatchUnmatched, Warning, false, "a patch's target or a selector matches nothing in any cluster"},
	{ScalarMangled, Warning, false, "an unquoted scalar changes value on the way"},
	{SchemaInvalid, Error, false, "the API server would refuse an object"},
	{SecretPlaintext, Error, false, "a Secret or install-config holds a recognisable credential"},
	{ObjectConflict, Error, false, "two folders render one hub object differently, or one cluster object"},
	{ObjectShared, Warning, false, "two folders render the same hub object"},
	{NamespaceMissing, Error, false, "a cluster object has no namespace"},
	{ArgoCDUnsafe, Error, false, "Argo CD would hide, replace or re-create an object"},
	{ReferenceMissing, Error, false, "a reference to a customization, cluster or pool dangles; for a Secret, a warning"},
	{InstallConfigInvalid, Error, false, "the install-config does not parse, or contradicts itself or its cluster"},
	{CustomizationInvalid, Error, false, "a Hive customization would fail, or do the wrong thing"},
	{CustomizationIgnored, Warning, false, "Hive would silently ignore part of a customization"},
	{InventoryInvalid, Error, false, "a pool's entry is missing, listed twice, shared, or fails on the template"},
	{CredentialsMode, Error, false, "the credentials mode is not valid for the platform"},
	{CredentialsConflict, Error, false, "two places set the credentials mode differently"},
	{CredentialsIncomplete, Error, false, "Manual mode or short-lived tokens lack what they need"},
	{CredentialsLegacy, Warning, false, "the cloud credential operator's deprecated ConfigMap is in use"},
	{RegistrationInvalid, Error, false, "the cluster would never be imported"},
	{ComponentInvalid, Error, false, "a dependency cycle, an unknown dependency, or dependencies beside the user's own waves"},
	{CAPIDeprecated, Warning, false, "a Cluster API object is still v1beta1"},
	{CAPILossy, Warning, false, "migrate drops or changes a value"},
	{CAPIManual, Error, false, "migrate cannot rewrite something safely"},
	{ImmutableField, Error, false, "the change edits a field that the hub would refuse to update"},
	{VersionDowngrade, Error, false, "the change lowers a running cluster's version"},
	{InstallOnly, Warning, false, "the change is under a ClusterDeployment's provisioning, and does not reach a running cluster"},
}

//go:embed explain/*.md
var explanations embed.FS

// Rules returns every rule.
func Rules() []Rule { return slices.Clone(catalog) }

// RuleIDs yields the id of every rule.
func RuleIDs() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, rule := range catalog {
			if !yield(string(rule.ID)) {
				return
			}
		}
	}
}

// Lookup finds a rule.
func Lookup(id RuleID) (Rule, bool) {
	i := slices.IndexFunc(catalog, func(r Rule) bool { return r.ID == id })
	if i < 0 {
		return Rule{}, false
	}
	return catalog[i], true
}

// Explanation says in Markdown why the rule exists, and what to do when it fires.
func (r Rule) Explanation() string {
	text, _ := explanations.ReadFile("explain/" + string(r.ID) + ".md") // a test proves that every rule has one
	return string(text)
}

// Level returns the default severity, and says so if it cannot be changed.
func (r Rule) Level() string {
	if r.Fixed {
		return string(r.Severity) + ", fixed"
	}
	return string(r.Severity)
}
