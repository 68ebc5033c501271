package ocm

import (
	"embed"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/provider/hive"
	"slipway.dev/slipway/internal/provider/hypershift"
	"slipway.dev/slipway/internal/run/finding"
)

const autoImportSecret = "auto-import-secret"

// RuleRegistrationInvalid is the provider's one rule.
const RuleRegistrationInvalid finding.RuleID = "registration-invalid"

//go:embed explain/*.md
var explanations embed.FS

// Rules implements provider.Provider.
func (Provider) Rules() []provider.Rule {
	return provider.Explain(explanations, []provider.Rule{{
		ID: RuleRegistrationInvalid, Severity: finding.Error, Scope: provider.HubFolder, Check: registrations,
		Summary: "the cluster would never be imported",
	}})
}

func registeredTwice(id object.ID, folders string) finding.Finding {
	return unregistered("%s each register a cluster as %s", folders, id.Name).On(id).
		WithHint("cluster names must be unique in the fleet; if you keep a cluster's ManagedCluster in another folder, " +
			"leave it out of registration.clusterSelector")
}

func unregistered(format string, args ...any) finding.Finding {
	return finding.New(RuleRegistrationInvalid, format, args...)
}

// registrations checks generated and user-written objects alike.
func registrations(s *provider.Folder) []finding.Finding {
	var findings []finding.Finding
	registered, clusters, stray := map[string]bool{}, s.Clusters.Index(), strayKubeconfigs(s.Objects)
	for _, o := range s.Objects.All {
		switch kind := o.Kind(); {
		case kind == ManagedCluster:
			findings = append(findings, slices.Concat(checkManagedCluster(o), importAnnotations(o))...)
		case kind == Klusterlet:
			findings = append(findings, klusterlet(s, o, stray)...)
		case kind == KlusterletAddonConfig:
			findings = append(findings, addonConfig(s, o)...)
		case clusters.Find(o.ID()) != nil && kind != hive.ClusterPool:
			if managed := ManagedClusterOf(s.Objects, s.Clusters, o); managed != nil {
				if registered[managed.Name()] {
					findings = append(findings, unregistered("two clusters would be registered as %s", managed.Name()).
						On(o.ID(), "metadata", "name"))
				}
				findings, registered[managed.Name()] = append(findings, importOf(s, o, managed)...), true
			}
		case kind == object.Secret && o.Name() == autoImportSecret:
			if _, kept := o.Annotation("managedcluster-import-controller.open-cluster-management.io/keeping-auto-import-secret"); !kept {
				findings = append(findings, unregistered("the hub deletes %s after use, and every sync would make it again",
					autoImportSecret).AsWarning().On(o.ID()))
			}
		}
	}
	return findings
}

func checkManagedCluster(o object.Object) []finding.Finding {
	var findings []finding.Finding
	if len(validation.IsDNS1123Label(o.Name())) > 0 {
		findings = append(findings, unregistered("the ManagedCluster's name %s is not a DNS label, so its namespace cannot exist",
			o.Name()).On(o.ID(), "metadata", "name"))
	}
	if o.Get("spec", "hubAcceptsClient") != true {
		findings = append(findings, unregistered("hubAcceptsClient is not true, so the hub does not accept the cluster").
			AsWarning().On(o.ID(), "spec", "hubAcceptsClient"))
	}
	return findings
}

func isHosted(mode string) bool {
	return strings.EqualFold(mode, "Hosted") || strings.EqualFold(mode, "SingletonHosted")
}

func importAnnotations(o object.Object) []finding.Finding {
	var findings []finding.Finding
	report := func(key string, f finding.Finding) {
		findings = append(findings, f.On(o.ID(), "metadata", "annotations", key))
	}
	mode, modeSet := o.Annotation(DeployMode)
	if modeSet && !isHosted(mode) && !strings.EqualFold(mode, "Default") && !strings.EqualFold(mode, "Singleton") {
		report(DeployMode, unregistered("the deploy mode %q is not Default, Singleton, Hosted or SingletonHosted", mode))
	}
	if hosting, _ := o.Annotation(HostingCluster); isHosted(mode) && hosting == "" {
		report(DeployMode, unregistered("Hosted mode needs the annotation %s", HostingCluster).WithHint("that is usually local-cluster"))
	}
	if longest := validation.DNS1123LabelMaxLength - len(HostedPrefix); isHosted(mode) && len(o.Name()) > longest {
		report(DeployMode, unregistered("in Hosted mode a name has at most %d characters, since the agents run in the namespace %sNAME",
			longest, HostedPrefix))
	}
	if namespace, set := o.Annotation(KlusterletNamespace); set && !isAgentNamespace(namespace) {
		report(KlusterletNamespace, badAgentNamespace())
	}
	if value, _ := o.Annotation(DisableAutoImport); strings.EqualFold(value, "false") {
		report(DisableAutoImport, unregistered(`disable-auto-import acts by being there: "false" disables the import too`).
			AsWarning().WithHint("remove it"))
	}
	if _, set := o.Annotation(ImmediateImport); set {
		report(ImmediateImport, unregistered("the hub rewrites immediate-import, so every sync would import the cluster again").
			AsWarning().WithHint("set it by hand, not in Git"))
	}
	return findings
}

func isAgentNamespace(name string) bool {
	return strings.HasPrefix(name, "open-cluster-management-") && len(name) <= 57 && len(validation.IsDNS1123Label(name)) == 0
}

func badAgentNamespace() finding.Finding {
	return unregistered("the agents' namespace must start with open-cluster-management-, and have at most 57 characters")
}

// importOf checks what MCE needs to import a cluster by itself, unless the folder shows that it gets in some other way.
func importOf(s *provider.Folder, cluster, managed object.Object) []finding.Finding {
	name := managed.Name()
	_, disabled := managed.Annotation(DisableAutoImport)
	if disabled || KlusterletOf(s.Objects, name) != nil ||
		s.Objects.Provider(object.ID{Kind: object.Secret, Namespace: name, Name: autoImportSecret}) != nil {
		return nil
	}
	var f finding.Finding
	switch mode, _ := managed.Annotation(DeployMode); {
	case cluster.Kind() == hive.ClusterDeployment && (cluster.Name() != name || cluster.Namespace() != name):
		f = unregistered("the ClusterDeployment's name, its namespace and the ManagedCluster's name must be the same, or it is never imported").
			On(cluster.ID(), "metadata", "name").WithHint("they are %s, %s and %s", cluster.Name(), cluster.Namespace(), name)
	case cluster.Kind() != hypershift.HostedCluster:
		return nil
	case NameOf(cluster) != name:
		f = unregistered("the ManagedCluster %s must be named like the HostedCluster, or it is never imported", name).
			On(managed.ID(), "metadata", "name")
	case !isHosted(mode):
		f = unregistered("a HostedCluster's ManagedCluster needs %s: Hosted, which the hub does not add", DeployMode).
			AsWarning().On(managed.ID(), "metadata", "annotations")
	default:
		return nil
	}
	return []finding.Finding{f}
}

func addonConfig(s *provider.Folder, o object.Object) []finding.Finding {
	managed := s.Objects.OfKind(ManagedCluster)
	named := func(m object.Object) bool { return m.Name() == o.Name() }
	if o.Name() != o.Namespace() || len(managed) > 0 && len(s.Clusters) == 1 && !slices.ContainsFunc(managed, named) {
		return []finding.Finding{unregistered("a KlusterletAddonConfig's name and namespace must both be its ManagedCluster's name").
			On(o.ID(), "metadata", "name")}
	}
	return nil
}

// strayKubeconfigs returns what produces a hosted Klusterlet's Secret in a namespace that is no Klusterlet's.
func strayKubeconfigs(objects *object.Index) (stray object.Set) {
	for _, o := range objects.All {
		secret, _ := o.Provides()
		if (secret.Name == "bootstrap-hub-kubeconfig" || secret.Name == "external-managed-kubeconfig") &&
			objects.Find(object.ID{Kind: Klusterlet, Name: secret.Namespace}) == nil {
			stray = append(stray, o)
		}
	}
	return stray
}

func klusterlet(s *provider.Folder, o object.Object, stray object.Set) []finding.Finding {
	var findings []finding.Finding
	if name := o.String("spec", "clusterName"); name != "" && len(validation.IsDNS1123Label(name)) > 0 {
		findings = append(findings, unregistered("the Klusterlet's clusterName is not a DNS label").On(o.ID(), "spec", "clusterName"))
	}
	if namespace := o.String("spec", "namespace"); namespace != "" && !isAgentNamespace(namespace) {
		findings = append(findings, badAgentNamespace().On(o.ID(), "spec", "namespace"))
	}
	if !isHosted(o.String("spec", "deployOption", "mode")) {
		return findings
	}
	if len(validation.IsDNS1123Label(o.Name())) > 0 {
		findings = append(findings,
			unregistered("a hosted Klusterlet's name is its namespace, and %s is not a DNS label of at most 63 characters",
				o.Name()).On(o.ID(), "metadata", "name"))
	}
	for _, other := range stray {
		secret, _ := other.Provides()
		if s.Objects.Provider(object.ID{Kind: object.Secret, Namespace: o.Name(), Name: secret.Name}) == nil {
			findings = append(findings, unregistered("for a hosted Klusterlet, %s belongs in the namespace %s", secret.Name, o.Name()).
				On(other.ID(), "metadata", "namespace"))
		}
	}
	return findings
}
