// Package admission has the checks that Hive's validating webhooks make on a single object.
package admission

import (
	"regexp"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/provider/hive/field"
)

// MaxName is the longest name that Hive takes for a cluster or a customization.
const MaxName = 63

// ClusterDeployment checks a ClusterDeployment.
func ClusterDeployment(o *field.Field) {
	spec := o.At("spec")
	ClusterPool(o)
	field.Fields(field.Table{
		"clusterName":                         field.MaxLength(MaxName),
		"certificateBundles":                  field.Each(field.Has("name", "certificateSecretRef.name")),
		"provisioning.sshPrivateKeySecretRef": field.Has("name"),
		"ingress":                             ingress,
		"manageDNS":                           manageDNS,
	})(spec)
	switch {
	case spec.At("installed").Set():
	case spec.At("provisioning").Set() || spec.At("clusterInstallRef").Set():
		field.ExactlyOne("provisioning", "clusterInstallRef")(spec)
	default: // Hive sets installed, so a cluster that was adopted may have it on the hub and not in Git
		spec.Fail("needs one of provisioning, clusterInstallRef, unless the hub has it installed already").Warning = true
	}
}

// ClusterPool checks a ClusterPool. A ClusterDeployment must pass the same checks.
func ClusterPool(o *field.Field) {
	field.MaxLength(MaxName)(o.At("metadata.name"))
	const secret = "credentialsSecretRef.name"
	noPassword := field.Forbidden("here: the credentials go in the Secret")
	field.All(
		field.ExactlyOne("aws", "azure", "gcp", "openstack", "vsphere", "ibmcloud", "nutanix", "baremetal", "agentBareMetal", "none"),
		field.Fields(field.Table{
			"aws":       ifSet(field.All(field.Has("region"), field.ExactlyOne(secret, "credentialsAssumeRole"))),
			"azure":     field.Has(secret, "region"),
			"gcp":       field.Has(secret, "region"),
			"ibmcloud":  field.Has(secret, "region"),
			"nutanix":   field.Has(secret, "prismCentral.address", "prismCentral.port"),
			"openstack": field.All(field.Has(secret, "cloud"), field.Fields(field.Table{"certificatesSecretRef": field.Has("name")})),
			"vsphere": field.All(field.Has(secret, "certificatesSecretRef.name"), field.Fields(field.Table{
				"infrastructure.password": noPassword,
				"infrastructure.vcenters": field.All(field.Each(field.Fields(field.Table{"password": noPassword})), func(f *field.Field) {
					field.If(!f.Parent.Parent.At("vCenter").Set(), field.Required)(f)
				}),
			})),
		}),
	)(o.At("spec.platform"))
}

func ifSet(check field.Check) field.Check {
	return func(f *field.Field) { field.If(f.Set(), check)(f) }
}

func manageDNS(f *field.Field) {
	platform := f.Parent.At("platform")
	if !f.Set() || platform.At("aws").Set() || platform.At("gcp").Set() {
		return
	}
	if azure := platform.At("azure"); azure.Set() {
		field.Required(azure.At("baseDomainResourceGroupName"))
	} else {
		f.Fail("works only on AWS, Azure and Google Cloud")
	}
}

func ingress(f *field.Field) {
	if !f.Set() {
		return
	}
	if !slices.Contains(f.Texts("name"), "default") {
		f.Fail("needs an entry named default")
	}
	spec := f.Parent
	suffix := strings.ToLower("." + spec.At("clusterName").Text() + "." + spec.At("baseDomain").Text())
	field.Each(field.Fields(field.Table{
		"servingCertificate": field.OneOf(spec.At("certificateBundles").Texts("name")...),
		"domain": field.All(field.Required, field.Is("a name that ends in "+suffix+", with no leading *", func(domain string) bool {
			return domain[0] != '*' && strings.HasSuffix(strings.ToLower(domain), suffix)
		})),
	}))(f)
}

var digestForm = regexp.MustCompile(`^[a-z0-9]+([.+_-][a-z0-9]+)*:[\w=-]+$`)

// ClusterImageSet checks a ClusterImageSet.
func ClusterImageSet(o *field.Field) {
	field.All(field.Required, field.Is("an image whose digest has the form ALGORITHM:HASH", func(image string) bool {
		_, digest, _ := strings.Cut(image, "@")
		return digest == "" || digestForm.MatchString(digest)
	}))(o.At("spec.releaseImage"))
}
