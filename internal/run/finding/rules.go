package finding

// RuleID names a rule.
type RuleID string

// The rules that belong to no one platform. Package rules describes them.
const (
	BuildFailed      RuleID = "build-failed"
	ConfigInvalid    RuleID = "config-invalid"
	RemoteInput      RuleID = "remote-input"
	RenderUnstable   RuleID = "render-unstable"
	LimitExceeded    RuleID = "limit-exceeded"
	PatchFailed      RuleID = "patch-failed"
	ClusterDestroyed RuleID = "cluster-destroyed"
	ObjectConflict   RuleID = "object-conflict"
	ObjectShared     RuleID = "object-shared"
	KindMisspelled   RuleID = "kind-misspelled"
	NamespaceMissing RuleID = "namespace-missing"
	ArgoCDUnsafe     RuleID = "argocd-unsafe"
	PatchUnmatched   RuleID = "patch-unmatched"
	ScalarMangled    RuleID = "scalar-mangled"
	SchemaInvalid    RuleID = "schema-invalid"
	SchemaMissing    RuleID = "schema-missing"
	SecretPlaintext  RuleID = "secret-plaintext"
	ImmutableField   RuleID = "immutable-field"
	VersionDowngrade RuleID = "version-downgrade"
	AdmissionRefused RuleID = "admission-refused"
	VersionSkew      RuleID = "version-skew"
	ReferenceMissing RuleID = "reference-missing"
	ComponentInvalid RuleID = "component-invalid"
)
