package installconfig

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	. "slipway.dev/slipway/internal/provider/hive/field" //nolint:revive,staticcheck // the tables read as a language
)

var (
	awsTagText     = regexp.MustCompile(`^[\w+-@\p{Z}]+$`)
	awsReservedTag = regexp.MustCompile(`^(?i:name)$|^([^/]*\.)?(kubernetes|openshift)\.io/`)
	azureTagKey    = regexp.MustCompile(`^[a-zA-Z]([\w.-]*\w)?$`)
	azureTagValue  = regexp.MustCompile(`^[\w+-@]+$`)
	azureReserved  = regexp.MustCompile(`^(?i)(name$|kubernetes\.io|openshift\.io|microsoft|azure|windows)`)
	gcpLabelKey    = regexp.MustCompile(`^[a-z][0-9a-z_-]*$`)
	gcpLabelValue  = regexp.MustCompile(`^[0-9a-z_-]+$`)
	gcpNetworkTag  = regexp.MustCompile(`^[a-z]([0-9a-z-]*[0-9a-z])?$`)
)

func tags(limit int, key, value, reserved *regexp.Regexp) Check {
	return All(MaxItems(limit), Each(func(tag *Field) {
		if !key.MatchString(tag.Key) || len(tag.Key) > 128 || reserved.MatchString(tag.Key) {
			tag.Fail("has a key that is reserved, too long, or has a character that is not allowed")
		}
		if !value.MatchString(tag.Text()) || len(tag.Text()) > 256 {
			tag.Fail("has a value that is empty, too long, or has a character that is not allowed")
		}
	}))
}

func ipFamily(f *Field) { OneOf("IPv4", "DualStackIPv4Primary", "DualStackIPv6Primary")(f) }

func endpoints(pathAllowed bool) Check {
	return All(Unique("name"), Each(Fields(Table{"url": All(Required, Is("the https URL of a host", func(text string) bool {
		if !strings.Contains(text, "://") {
			text = "https://" + text
		}
		u, err := url.Parse(text)
		return err == nil && u.Scheme == "https" && u.Hostname() != "" && (pathAllowed || u.RequestURI() == "/")
	}))})))
}

func (c config) awsSubnets() bool { return c.own.At("subnets").Or("vpc.subnets").Set() }

func (c config) aws(f *Field) {
	// Before 4.19 the installer checks only the tags that it propagates.
	checksTags := func() bool { return f.At("propagateUserTags").Set() || c.atLeast(19) }
	Fields(Table{
		"hostedZone":       If(!c.awsSubnets(), Forbidden("without existing subnets")),
		"hostedZoneRole":   Needs("hostedZone"),
		"subnets":          Excludes("vpc.subnets"),
		"vpc.subnets":      All(Unique("id"), c.subnetRoles),
		"serviceEndpoints": endpoints(false),
		"userTags":         Provided(checksTags, tags(25, awsTagText, awsTagText, awsReservedTag)),
		"ipFamily":         ipFamily,
		"lbType":           If(strings.HasPrefix(f.At("ipFamily").Text(), "DualStack"), OneOf("NLB")),
	})(f)
}

func (c config) subnetRoles(f *Field) {
	const edge, external, internal = "EdgeNode", "ControlPlaneExternalLB", "ControlPlaneInternalLB"
	if !slices.ContainsFunc(f.Items(), func(subnet *Field) bool { return subnet.At("roles").Set() }) {
		return
	}
	needed := []string{"ClusterNode", "BootstrapNode", "IngressControllerLB", internal}
	if c.At("publish").Text() != "Internal" {
		needed = append(needed, external)
	}
	var given []string
	for _, subnet := range f.Items() {
		roles := subnet.At("roles")
		All(Required, Unique("type"), Each(Fields(Table{"type": OneOf(append(needed, edge)...)})))(roles)
		own := roles.Texts("type")
		if slices.Contains(own, edge) && len(own) > 1 || slices.Contains(own, external) && slices.Contains(own, internal) {
			roles.Fail("cannot be combined on one subnet")
		}
		given = append(given, own...)
	}
	if missing := slices.DeleteFunc(needed, func(role string) bool { return slices.Contains(given, role) }); len(missing) > 0 {
		f.Fail("has no subnet with the role %s", strings.Join(missing, " or "))
	}
}

func (c config) awsMachines(f *Field) {
	Fields(Table{
		"metadataService.authentication": OneOf("Required", "Optional"),
		"additionalSecurityGroupIDs":     All(MaxItems(10), If(!c.awsSubnets(), Forbidden("without existing subnets"))),
		"cpuOptions.confidentialCompute": OneOf("Disabled", "AMDEncryptedVirtualizationNestedPaging"),
	})(f)
	volume := f.At("rootVolume")
	kind := strings.ToLower(volume.At("type").Text())
	if kind == "" {
		return
	}
	iops := cmp.Or(volume.At("iops").Int(), c.own.At("defaultMachinePlatform.rootVolume.iops").Int(), 3000)
	withIOPS, notHere := []string{"gp3", "io1", "io2"}, Forbidden("for the type "+kind)
	if !slices.Contains(append(withIOPS, "gp2", "st1", "sc1", "standard"), kind) {
		volume.At("type").Fail("is %q, which is not an EBS volume type", kind)
		return
	}
	Fields(Table{
		"size":       NotNegative,
		"iops":       All(NotNegative, If(!slices.Contains(withIOPS, kind), notHere)),
		"throughput": c.since(21, All(Between(125, min(2000, iops/4)), If(kind != "gp3", notHere))),
	})(volume)
}

func (c config) azure(f *Field) {
	stack, outbound := f.At("cloudName").Text() == "AzureStackCloud", f.At("outboundType").Text()
	onlyStack, older := If(!stack, Forbidden("except on Azure Stack")), !f.At("subnets").Set()
	Fields(Table{
		"baseDomainResourceGroupName": If(c.At("publish").Text() != "Internal", Required),
		"cloudName":                   OneOf("AzurePublicCloud", "AzureUSGovernmentCloud", "AzureChinaCloud", "AzureGermanCloud", "AzureStackCloud"),
		"virtualNetwork":              All(Needs("networkResourceGroupName"), If(older, Needs("controlPlaneSubnet", "computeSubnet"))),
		"controlPlaneSubnet":          Needs("virtualNetwork"),
		"computeSubnet":               Needs("virtualNetwork"),
		"subnets":                     All(Needs("virtualNetwork"), Unique("name"), Each(Fields(Table{"role": OneOf("control-plane", "node")}))),
		"outboundType": All(OneOf("Loadbalancer", "UserDefinedRouting", "NatGateway", "NATGatewaySingleZone", "NATGatewayMultiZone"),
			If(outbound == "UserDefinedRouting", Needs("virtualNetwork")), If(stack && outbound != "Loadbalancer", Forbidden("on Azure Stack"))),
		"armEndpoint":        All(onlyStack, If(stack, Required)),
		"clusterOSImage":     onlyStack,
		"customerManagedKey": Has("keyVault.name", "keyVault.keyName", "keyVault.resourceGroup", "userAssignedIdentityKey"),
		"userTags":           tags(10, azureTagKey, azureTagValue, azureReserved),
		"ipFamily":           ipFamily,
	})(f)
}

func azureMachines(f *Field, workers bool) {
	disks := []string{"StandardSSD_LRS", "Premium_LRS"}
	if workers {
		disks = append(disks, "Standard_LRS")
	}
	Fields(Table{
		"osDisk.diskSizeGB":    NotNegative,
		"osDisk.diskType":      OneOf(disks...),
		"ultraSSDCapability":   OneOf("Enabled", "Disabled"),
		"vmNetworkingType":     OneOf("Accelerated", "Basic"),
		"bootDiagnostics.type": OneOf("Disabled", "Managed", "UserManaged"),
		"identity.type":        OneOf("None", "UserAssigned"),
		"osImage.plan":         OneOf("NoPurchasePlan", "WithPurchasePlan"),
		"osImage.publisher":    Needs("offer", "sku", "version"),
	})(f)
}

func gcp(f *Field) {
	const characters = "lower-case letters, digits, _ and -"
	Fields(Table{
		"networkProjectID":        Needs("network"),
		"network":                 Needs("computeSubnet", "controlPlaneSubnet"),
		"computeSubnet":           Needs("network"),
		"controlPlaneSubnet":      Needs("network"),
		"dns.privateZone":         Has("name"),
		"endpoint":                All(Has("name"), Needs("network")),
		"firewallRulesManagement": OneOf("Managed", "Unmanaged"),
		"userLabels": All(MaxItems(32), Each(Fields(Table{
			"key": All(Required, MaxLength(63), Is(characters+" that start with a letter, and not with kubernetes-io or openshift-io",
				func(key string) bool {
					return gcpLabelKey.MatchString(key) && !strings.HasPrefix(key, "kubernetes-io") && !strings.HasPrefix(key, "openshift-io")
				})),
			"value": All(MaxLength(63), Is(characters, gcpLabelValue.MatchString)),
		}))),
	})(f)
}

func gcpMachines(f *Field, workers bool) {
	disks := []string{"hyperdisk-balanced", "pd-balanced", "pd-ssd"}
	if workers {
		disks = append(disks, "pd-standard")
	}
	Fields(Table{
		"osDisk.diskSizeGB": Between(16, 65536),
		"osDisk.diskType":   OneOf(disks...),
		"tags":              Each(All(Required, MaxLength(63), Is("a DNS label that starts with a letter", gcpNetworkTag.MatchString))),
	})(f)
}

func ibmCloud(f *Field) {
	Fields(Table{
		"vpcName":             Needs("controlPlaneSubnets", "computeSubnets"),
		"controlPlaneSubnets": Needs("vpcName"),
		"computeSubnets":      Needs("vpcName"),
		"serviceEndpoints":    endpoints(true),
	})(f)
}

func ibmMachines(f *Field) {
	hosts := f.At("dedicatedHosts")
	Needs("type")(hosts)
	if hosts.Set() && len(hosts.Items()) != len(f.At("zones").Items()) {
		hosts.Fail("needs one entry for each of zones")
	}
	Each(func(entry *Field) { Required(entry.At("name").Or("profile")) })(hosts)
}
