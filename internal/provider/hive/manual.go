package hive

import (
	"bytes"
	"slices"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/hive/credentials"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/text/english"
)

// The exact names that short-lived tokens depend on.
const (
	signingKeyRef = "boundServiceAccountSigningKeySecretRef"
	signingKey    = "bound-service-account-signing-key.key"
	issuerKey     = "cluster-authentication-02-config.yaml"
)

func incomplete(format string, args ...any) finding.Finding {
	return finding.New(RuleCredentialsIncomplete, format, args...)
}

// credentialsIncomplete checks what Manual mode and short-lived tokens need. Manual with long-lived keys needs no signing key or issuer.
func credentialsIncomplete(s *folder, in *Install) []finding.Finding {
	result, supplied := credentials.Effective(CredentialsOf(in)), suppliedBy(in)
	manual, hasManifests := result.Mode == credentials.Manual, in.ManifestsRef.To.Name != ""
	var findings []finding.Finding
	switch {
	case manual && in.Cluster.Kind() == ClusterPool:
		return []finding.Finding{incomplete("Manual mode needs the components' Secrets as manifests, which a ClusterPool cannot supply").Of(result.At)}
	case manual && !hasManifests:
		return []finding.Finding{incomplete("Manual mode needs the components' Secrets, but the cluster has no manifestsSecretRef: the install would time out with no workers").
			Of(result.At).WithHint("put the manifests that ccoctl makes in a Secret, and name it in spec.provisioning.manifestsSecretRef")}
	case manual && in.ManifestsKnown():
		findings = manualSecrets(in, supplied)
	}
	if supplied.issuerIn == "" && !supplied.tokens && in.Cluster.String("spec", signingKeyRef, "name") == "" {
		return findings
	}
	if !manual && result.Source != credentials.Unknown && !result.Invalid {
		findings = append(findings, incomplete("short-lived tokens need credentialsMode: Manual").Of(result.At))
	}
	if azure := in.Config.Map("platform", "azure"); azure != nil && azure.String("resourceGroupName") == "" {
		findings = append(findings, incomplete("workload identity needs the resource group that ccoctl made").AsWarning().
			Of(in.InConfig("platform", "azure", "resourceGroupName")).WithHint("set platform.azure.resourceGroupName"))
	}
	return slices.Concat(findings, tokenKey(s, in), tokenIssuer(in, supplied))
}

// supplied is what the user's manifests hold for the components.
type supplied struct {
	// issuerIn is the key of an Authentication with an issuer.
	issuerIn string
	tokens   bool
	secrets  []object.ID
	// longLivedIn is the key of a Secret with keys of its own.
	longLivedIn string
}

func suppliedBy(in *Install) supplied {
	var found supplied
	for key, o := range in.ManifestObjects() {
		switch o.Kind() {
		case object.Kind{Group: "config.openshift.io", Name: "Authentication"}:
			if o.String("spec", "serviceAccountIssuer") != "" && found.issuerIn != issuerKey {
				found.issuerIn = key
			}
		case object.Secret:
			if found.secrets = append(found.secrets, o.ID()); usesTokens(o) {
				found.tokens = true
			} else {
				found.longLivedIn = key
			}
		}
	}
	return found
}

func usesTokens(secret object.Object) bool {
	return slices.ContainsFunc(secret.DataKeys(), func(key string) bool {
		data, _ := secret.Data(key)
		return key == "azure_federated_token_file" || bytes.Contains(data, []byte("web_identity_token_file")) || bytes.Contains(data, []byte(`"external_account"`))
	})
}

func manualSecrets(in *Install, found supplied) []finding.Finding {
	var findings []finding.Finding
	needed := object.ID{Kind: object.Secret, Namespace: "openshift-machine-api", Name: credentials.PlatformOf(in.Config).MachineAPISecret}
	if needed.Name != "" && !slices.Contains(found.secrets, needed) {
		findings = append(findings, incomplete("the manifests have no %s, without which no worker is made", needed).
			AsWarning().On(in.ManifestsHolder.ID()))
	}
	if found.longLivedIn != "" && in.ManifestsHolder.Kind() == object.ConfigMap {
		findings = append(findings, incomplete("a Secret is kept inside a ConfigMap").
			AsWarning().Of(in.InManifest(found.longLivedIn)).WithHint("use manifestsSecretRef"))
	}
	return findings
}

func tokenKey(s *folder, in *Install) []finding.Finding {
	name := in.Cluster.String("spec", signingKeyRef, "name")
	if name == "" {
		return []finding.Finding{incomplete("short-lived tokens need spec.%s: the cloud would reject tokens signed with a generated key", signingKeyRef).
			Of(in.InCluster("spec", signingKeyRef))}
	}
	holder := s.Objects.Provider(object.ID{Kind: object.Secret, Namespace: in.Cluster.Namespace(), Name: name})
	if keys, known := holder.ProvidedKeys(); known && !slices.Contains(keys, signingKey) {
		return []finding.Finding{incomplete("the signing key must be under the key %s", signingKey).
			On(holder.ID()).WithHint("the keys are [%s]", english.List(keys))}
	}
	return nil
}

func tokenIssuer(in *Install, found supplied) []finding.Finding {
	const outcome = "the bootstrap would use its own issuer, and the install would time out"
	keys, keysKnown := in.ManifestsHolder.ProvidedKeys()
	switch {
	case found.issuerIn == issuerKey:
		return nil
	case found.issuerIn != "":
		return []finding.Finding{incomplete("the Authentication manifest must be under the key %s, not %s: %s",
			issuerKey, found.issuerIn, outcome).Of(in.InManifest(found.issuerIn))}
	case in.ManifestsKnown() || keysKnown && !slices.Contains(keys, issuerKey):
		return []finding.Finding{incomplete("short-lived tokens need a manifest %s that sets spec.serviceAccountIssuer: %s",
			issuerKey, outcome).
			Of(in.InCluster("spec", signingKeyRef))}
	default:
		return nil
	}
}
