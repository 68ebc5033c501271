// Package admission has the checks that Hive's validating webhooks make on a single object.
package admission

import (
	"regexp"
	"slices"
	"strings"

	. "slipway.dev/slipway/internal/provider/hive/field" //nolint:revive,staticcheck // the tables read as a language
)

// MaxName is the longest name that Hive takes for a cluster or a customization.
const MaxName = 63

// ClusterDeployment checks a ClusterDeployment.
func ClusterDeployment(o *Field) {
	spec := o.At("spec")
	ClusterPool(o)
	Fields(Table{
		"clusterName":                         MaxLength(MaxName),
		"certificateBundles":                  Each(Has("name", "certificateSecretRef.name")),
		"provisioning.sshPrivateKeySecretRef": Has("name"),
		"ingress":                             ingress,
		"manageDNS":                           manageDNS,
	})(spec)
	switch {
	case spec.At("installed").Set():
	case spec.At("provisioning").Set() || spec.At("clusterInstallRef").Set():
		ExactlyOne("provisioning", "clusterInstallRef")(spec)
	default: // Hive sets installed, so a cluster that was adopted may have it on the hub and not in Git
		spec.Fail("needs one of provisioning, clusterInstallRef, unless the hub has it installed already").Warning = true
	}
}

// ClusterPool checks a ClusterPool. A ClusterDeployment must pass the same checks.
func ClusterPool(o *Field) {
	MaxLength(MaxName)(o.At("metadata.name"))
	const secret = "credentialsSecretRef.name"
	noPassword := Forbidden("here: the credentials go in the Secret")
	All(
		ExactlyOne("aws", "azure", "gcp", "openstack", "vsphere", "ibmcloud", "nutanix", "baremetal", "agentBareMetal", "none"),
		Fields(Table{
			"aws":       ifSet(All(Has("region"), ExactlyOne(secret, "credentialsAssumeRole"))),
			"azure":     Has(secret, "region"),
			"gcp":       Has(secret, "region"),
			"ibmcloud":  Has(secret, "region"),
			"nutanix":   Has(secret, "prismCentral.address", "prismCentral.port"),
			"openstack": All(Has(secret, "cloud"), Fields(Table{"certificatesSecretRef": Has("name")})),
			"vsphere": All(Has(secret, "certificatesSecretRef.name"), Fields(Table{
				"infrastructure.password": noPassword,
				"infrastructure.vcenters": All(Each(Fields(Table{"password": noPassword})), func(f *Field) {
					If(!f.Parent.Parent.At("vCenter").Set(), Required)(f)
				}),
			})),
		}),
	)(o.At("spec.platform"))
}

func ifSet(check Check) Check { return func(f *Field) { If(f.Set(), check)(f) } }

func manageDNS(f *Field) {
	platform := f.Parent.At("platform")
	if !f.Set() || platform.At("aws").Set() || platform.At("gcp").Set() {
		return
	}
	if azure := platform.At("azure"); azure.Set() {
		Required(azure.At("baseDomainResourceGroupName"))
	} else {
		f.Fail("works only on AWS, Azure and Google Cloud")
	}
}

func ingress(f *Field) {
	if !f.Set() {
		return
	}
	if !slices.Contains(f.Texts("name"), "default") {
		f.Fail("needs an entry named default")
	}
	spec := f.Parent
	suffix := strings.ToLower("." + spec.At("clusterName").Text() + "." + spec.At("baseDomain").Text())
	Each(Fields(Table{
		"servingCertificate": OneOf(spec.At("certificateBundles").Texts("name")...),
		"domain": All(Required, Is("a name that ends in "+suffix+", with no leading *", func(domain string) bool {
			return domain[0] != '*' && strings.HasSuffix(strings.ToLower(domain), suffix)
		})),
	}))(f)
}

var digestForm = regexp.MustCompile(`^[a-z0-9]+([.+_-][a-z0-9]+)*:[\w=-]+$`)

// ClusterImageSet checks a ClusterImageSet.
func ClusterImageSet(o *Field) {
	All(Required, Is("an image whose digest has the form ALGORITHM:HASH", func(image string) bool {
		_, digest, _ := strings.Cut(image, "@")
		return digest == "" || digestForm.MatchString(digest)
	}))(o.At("spec.releaseImage"))
}
