// Package installconfig has the checks that the installer makes on an install-config before it calls a cloud.
// They allow for the installer's defaults, and for what Hive fills in.
package installconfig

import (
	"encoding/pem"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/crypto/ssh"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/version"

	"slipway.dev/slipway/internal/provider/hive/field"
	"slipway.dev/slipway/internal/secret"
)

// Release is what is known of the release to install. Either field may be empty.
type Release struct{ Version, Architecture string }

// Install is what the checks need to know beside the install-config.
type Install struct {
	// Platform is the install-config's key under platform.
	Platform string
	// Template is set for a pool's template, whose name and base domain Hive replaces.
	Template bool
	// Release is called only if the result depends on it.
	Release func() Release
}

// config is an install-config that is being checked.
type config struct {
	Install
	*field.Field
	// own is the section of the platform.
	own *field.Field
}

// Check checks an install-config.
func (in Install) Check(root *field.Field) {
	c := config{in, root, root.At("platform." + in.Platform)}
	field.Fields(field.Table{
		"apiVersion":                  field.All(field.Required, field.OneOf("v1", "v1beta3", "v1beta4")),
		"sshKey":                      filledIn(c.sshKey),
		"additionalTrustBundle":       filledIn(field.Is("PEM certificates and nothing else", isBundle)),
		"additionalTrustBundlePolicy": field.OneOf("Proxyonly", "Always"),
		"imageContentSources":         field.All(field.Excludes("imageDigestSources"), field.Each(mirror)),
		"imageDigestSources":          field.Each(mirror),
		"publish":                     c.publish,
		"capabilities":                c.capabilities,
		"featureGates":                featureGates,
	})(root)
	if !in.Template {
		c.names()
	}
	c.machinePools()
	networks := c.networks()
	c.vips(networks)
	proxy(root.At("proxy"), networks)
	c.platform()
}

func (c config) on(platforms ...string) bool { return slices.Contains(platforms, c.Platform) }

// since limits a check to the releases from 4.minor on. It does not apply where the release is unknown.
func (c config) since(minor uint, check field.Check) field.Check {
	return field.Provided(func() bool { return c.atLeast(minor) }, check)
}

func (c config) atLeast(minor uint) bool {
	release, err := version.ParseGeneric(c.Release().Version)
	return err == nil && release.AtLeast(version.MajorMinor(4, minor))
}

// filledIn skips a check where a vault may still fill in the value.
func filledIn(check field.Check) field.Check {
	return func(f *field.Field) { field.If(f.Text() != "" && !secret.IsPlaceholder(f.Text()), check)(f) }
}

func isSubdomain(name string) bool { return len(validation.IsDNS1123Subdomain(name)) == 0 }

func isDomain(name string) bool { return isSubdomain(strings.TrimSuffix(name, ".")) }

func (c config) names() {
	const dnsName = "a DNS name in lower case"
	name, domain := c.At("metadata.name"), c.At("baseDomain")
	field.All(field.Required, field.MaxLength(54), field.Is(dnsName, isSubdomain),
		field.If(c.on("gcp", "azure"), field.Is("a name that starts with a letter", func(s string) bool { return s[0] < '0' || s[0] > '9' })),
		field.If(c.on("vsphere", "baremetal", "openstack", "nutanix"),
			field.Is("a name with no dot", func(s string) bool { return !strings.Contains(s, ".") })),
		field.If(c.on("azure"), c.since(22, field.Is("free of the words that Azure reserves", notReservedOnAzure))),
	)(name)
	field.All(field.Required, field.Is(dnsName, isDomain),
		field.MaxLength(validation.DNS1123SubdomainMaxLength-len(name.Text()+".")))(domain)
}

func notReservedOnAzure(name string) bool {
	const words = "access azure bing bizspark biztalk cortana directx dotnet dynamics excel exchange forefront groove hololens hyperv kinect " +
		"lync msdn o365 office office365 onedrive onenote outlook powerpoint sharepoint skype visio visualstudio web.config xbox"
	return !strings.Contains(name, "microsoft") && !strings.Contains(name, "windows") && !strings.HasPrefix(name, "login") &&
		!slices.Contains(strings.Fields(words), name)
}

func (c config) sshKey(f *field.Field) {
	key, _, _, _, err := ssh.ParseAuthorizedKey([]byte(f.Text()))
	if err != nil {
		f.Fail("is not an SSH public key").Hint = "it is the content of a .pub file"
	} else if c.At("fips").Set() && key.Type() != ssh.KeyAlgoRSA && !strings.HasPrefix(key.Type(), "ecdsa-sha2-nistp") {
		f.Fail("has the type %s, which fips does not allow", key.Type()).Hint = "use an RSA or ECDSA key"
	}
}

// isBundle does not parse the certificates, since older installers accept some that today's Go refuses.
func isBundle(text string) bool {
	for rest := []byte(text); len(rest) > 0; {
		var block *pem.Block
		if block, rest = pem.Decode(rest); block == nil || !strings.Contains(block.Type, "CERTIFICATE") {
			return false
		}
	}
	return true
}

var repository = regexp.MustCompile(`^(\[[0-9A-Fa-f:]+\]|[\w.-]+)(:\d+)?(/[a-z0-9]+([._-]+[a-z0-9]+)*)*$`)

func mirror(f *field.Field) {
	isRepository := field.All(field.Required, field.Is("a registry or a repository, with no scheme, tag or digest", repository.MatchString))
	field.Fields(field.Table{
		"source": isRepository, "mirrors": field.Each(isRepository),
		"sourcePolicy": field.All(field.Needs("mirrors"), field.OneOf("NeverContactSource", "AllowContactingSource")),
	})(f)
}

func (c config) publish(f *field.Field) {
	allowed := []string{"External"}
	if c.on("aws", "azure", "gcp", "ibmcloud", "powervs") {
		allowed = append(allowed, "Internal")
	}
	if c.on("azure") {
		allowed = append(allowed, "Mixed")
	}
	field.OneOf(allowed...)(f)
	operators, either := c.At("operatorPublishingStrategy"), field.OneOf("Internal", "External")
	if f.Text() != "Mixed" {
		c.since(15, field.Forbidden("unless publish is Mixed"))(operators)
		return
	}
	field.All(field.Required, field.Fields(field.Table{"apiserver": either, "ingress": either}))(operators)
	if operators.At("apiserver").Text() == "Internal" && operators.At("ingress").Text() == "Internal" {
		f.Fail("must be Internal if both the API server and the ingress are")
	}
}

// capabilities leaves CloudCredential to the rules on credentials.
func (c config) capabilities(f *field.Field) {
	baseline, added := f.At("baselineCapabilitySet"), f.At("additionalEnabledCapabilities")
	field.Has(baseline.Key)(f)
	field.Is("None, vCurrent or a version such as v4.18", func(s string) bool {
		_, err := version.ParseGeneric(s)
		return s == "None" || s == "vCurrent" || s[0] == 'v' && err == nil
	})(baseline)
	if !slices.Contains([]string{"None", "v4.11", "v4.12", "v4.13", "v4.14", "v4.15"}, baseline.Text()) {
		return
	}
	names, none := added.Texts(""), baseline.Text() == "None"
	for _, need := range []struct {
		name  string
		since uint
		when  bool
	}{
		{"Ingress", 16, true},
		{"CloudControllerManager", 16, !c.on("none", "baremetal", "external")},
		{"OperatorLifecycleManager", 15, none && slices.Contains(names, "marketplace")},
		{"baremetal", 15, none && c.on("baremetal")},
	} {
		if need.when && !slices.Contains(names, need.name) && c.atLeast(need.since) {
			baseline.Fail("%s lacks the capability %s, which this cluster needs",
				baseline.Text(), need.name).Hint = "add it to " + added.Key
		}
	}
}

func featureGates(f *field.Field) {
	field.If(f.Parent.At("featureSet").Text() != "CustomNoUpgrade", field.Forbidden("unless featureSet is CustomNoUpgrade"))(f)
	field.Each(field.Is("NAME=true or NAME=false", func(gate string) bool {
		_, value, _ := strings.Cut(gate, "=")
		_, err := strconv.ParseBool(value)
		return err == nil
	}))(f)
}
