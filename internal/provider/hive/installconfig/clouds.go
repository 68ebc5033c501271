package installconfig

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/provider/hive/field"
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

func tags(limit int, key, value, reserved *regexp.Regexp) field.Check {
	return field.All(field.MaxItems(limit), field.Each(func(tag *field.Field) {
		if !key.MatchString(tag.Key) || len(tag.Key) > 128 || reserved.MatchString(tag.Key) {
			tag.Fail("has a key that is reserved, too long, or has a character that is not allowed")
		}
		if !value.MatchString(tag.Text()) || len(tag.Text()) > 256 {
			tag.Fail("has a value that is empty, too long, or has a character that is not allowed")
		}
	}))
}

func ipFamily(f *field.Field) { field.OneOf("IPv4", "DualStackIPv4Primary", "DualStackIPv6Primary")(f) }

func endpoints(pathAllowed bool) field.Check {
	return field.All(field.Unique("name"), field.Each(field.Fields(field.Table{"url": field.All(field.Required,
		field.Is("the https URL of a host", func(text string) bool {
			if !strings.Contains(text, "://") {
				text = "https://" + text
			}
			u, err := url.Parse(text)
			return err == nil && u.Scheme == "https" && u.Hostname() != "" && (pathAllowed || u.RequestURI() == "/")
		}))})))
}

func (c config) awsSubnets() bool { return c.own.At("subnets").Or("vpc.subnets").Set() }

func (c config) aws(f *field.Field) {
	// Before 4.19 the installer checks only the tags that it propagates.
	checksTags := func() bool { return f.At("propagateUserTags").Set() || c.atLeast(19) }
	field.Fields(field.Table{
		"hostedZone":       field.If(!c.awsSubnets(), field.Forbidden("without existing subnets")),
		"hostedZoneRole":   field.Needs("hostedZone"),
		"subnets":          field.Excludes("vpc.subnets"),
		"vpc.subnets":      field.All(field.Unique("id"), c.subnetRoles),
		"serviceEndpoints": endpoints(false),
		"userTags":         field.Provided(checksTags, tags(25, awsTagText, awsTagText, awsReservedTag)),
		"ipFamily":         ipFamily,
		"lbType":           field.If(strings.HasPrefix(f.At("ipFamily").Text(), "DualStack"), field.OneOf("NLB")),
	})(f)
}

func (c config) subnetRoles(f *field.Field) {
	const edge, external, internal = "EdgeNode", "ControlPlaneExternalLB", "ControlPlaneInternalLB"
	if !slices.ContainsFunc(f.Items(), func(subnet *field.Field) bool { return subnet.At("roles").Set() }) {
		return
	}
	needed := []string{"ClusterNode", "BootstrapNode", "IngressControllerLB", internal}
	if c.At("publish").Text() != "Internal" {
		needed = append(needed, external)
	}
	var given []string
	for _, subnet := range f.Items() {
		roles := subnet.At("roles")
		field.All(field.Required, field.Unique("type"),
			field.Each(field.Fields(field.Table{"type": field.OneOf(append(needed, edge)...)})))(roles)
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

func (c config) awsMachines(f *field.Field) {
	field.Fields(field.Table{
		"metadataService.authentication": field.OneOf("Required", "Optional"),
		"additionalSecurityGroupIDs": field.All(field.MaxItems(10),
			field.If(!c.awsSubnets(), field.Forbidden("without existing subnets"))),
		"cpuOptions.confidentialCompute": field.OneOf("Disabled", "AMDEncryptedVirtualizationNestedPaging"),
	})(f)
	volume := f.At("rootVolume")
	kind := strings.ToLower(volume.At("type").Text())
	if kind == "" {
		return
	}
	iops := cmp.Or(volume.At("iops").Int(), c.own.At("defaultMachinePlatform.rootVolume.iops").Int(), 3000)
	withIOPS, notHere := []string{"gp3", "io1", "io2"}, field.Forbidden("for the type "+kind)
	if !slices.Contains(append(withIOPS, "gp2", "st1", "sc1", "standard"), kind) {
		volume.At("type").Fail("is %q, which is not an EBS volume type", kind)
		return
	}
	field.Fields(field.Table{
		"size":       field.NotNegative,
		"iops":       field.All(field.NotNegative, field.If(!slices.Contains(withIOPS, kind), notHere)),
		"throughput": c.since(21, field.All(field.Between(125, min(2000, iops/4)), field.If(kind != "gp3", notHere))),
	})(volume)
}

func (c config) azure(f *field.Field) {
	stack, outbound := f.At("cloudName").Text() == "AzureStackCloud", f.At("outboundType").Text()
	onlyStack, older := field.If(!stack, field.Forbidden("except on Azure Stack")), !f.At("subnets").Set()
	field.Fields(field.Table{
		"baseDomainResourceGroupName": field.If(c.At("publish").Text() != "Internal", field.Required),
		"cloudName": field.OneOf("AzurePublicCloud", "AzureUSGovernmentCloud", "AzureChinaCloud", "AzureGermanCloud",
			"AzureStackCloud"),
		"virtualNetwork": field.All(field.Needs("networkResourceGroupName"),
			field.If(older, field.Needs("controlPlaneSubnet", "computeSubnet"))),
		"controlPlaneSubnet": field.Needs("virtualNetwork"),
		"computeSubnet":      field.Needs("virtualNetwork"),
		"subnets": field.All(field.Needs("virtualNetwork"), field.Unique("name"),
			field.Each(field.Fields(field.Table{"role": field.OneOf("control-plane", "node")}))),
		"outboundType": field.All(field.OneOf("Loadbalancer", "UserDefinedRouting", "NatGateway", "NATGatewaySingleZone",
			"NATGatewayMultiZone"),
			field.If(outbound == "UserDefinedRouting", field.Needs("virtualNetwork")),
			field.If(stack && outbound != "Loadbalancer", field.Forbidden("on Azure Stack"))),
		"armEndpoint":        field.All(onlyStack, field.If(stack, field.Required)),
		"clusterOSImage":     onlyStack,
		"customerManagedKey": field.Has("keyVault.name", "keyVault.keyName", "keyVault.resourceGroup", "userAssignedIdentityKey"),
		"userTags":           tags(10, azureTagKey, azureTagValue, azureReserved),
		"ipFamily":           ipFamily,
	})(f)
}

func azureMachines(f *field.Field, workers bool) {
	disks := []string{"StandardSSD_LRS", "Premium_LRS"}
	if workers {
		disks = append(disks, "Standard_LRS")
	}
	field.Fields(field.Table{
		"osDisk.diskSizeGB":    field.NotNegative,
		"osDisk.diskType":      field.OneOf(disks...),
		"ultraSSDCapability":   field.OneOf("Enabled", "Disabled"),
		"vmNetworkingType":     field.OneOf("Accelerated", "Basic"),
		"bootDiagnostics.type": field.OneOf("Disabled", "Managed", "UserManaged"),
		"identity.type":        field.OneOf("None", "UserAssigned"),
		"osImage.plan":         field.OneOf("NoPurchasePlan", "WithPurchasePlan"),
		"osImage.publisher":    field.Needs("offer", "sku", "version"),
	})(f)
}

func gcp(f *field.Field) {
	const characters = "lower-case letters, digits, _ and -"
	field.Fields(field.Table{
		"networkProjectID":        field.Needs("network"),
		"network":                 field.Needs("computeSubnet", "controlPlaneSubnet"),
		"computeSubnet":           field.Needs("network"),
		"controlPlaneSubnet":      field.Needs("network"),
		"dns.privateZone":         field.Has("name"),
		"endpoint":                field.All(field.Has("name"), field.Needs("network")),
		"firewallRulesManagement": field.OneOf("Managed", "Unmanaged"),
		"userLabels": field.All(field.MaxItems(32), field.Each(field.Fields(field.Table{
			"key": field.All(field.Required, field.MaxLength(63),
				field.Is(characters+" that start with a letter, and not with kubernetes-io or openshift-io",
					func(key string) bool {
						return gcpLabelKey.MatchString(key) && !strings.HasPrefix(key, "kubernetes-io") &&
							!strings.HasPrefix(key, "openshift-io")
					})),
			"value": field.All(field.MaxLength(63), field.Is(characters, gcpLabelValue.MatchString)),
		}))),
	})(f)
}

func gcpMachines(f *field.Field, workers bool) {
	disks := []string{"hyperdisk-balanced", "pd-balanced", "pd-ssd"}
	if workers {
		disks = append(disks, "pd-standard")
	}
	field.Fields(field.Table{
		"osDisk.diskSizeGB": field.Between(16, 65536),
		"osDisk.diskType":   field.OneOf(disks...),
		"tags": field.Each(field.All(field.Required, field.MaxLength(63),
			field.Is("a DNS label that starts with a letter", gcpNetworkTag.MatchString))),
	})(f)
}

func ibmCloud(f *field.Field) {
	field.Fields(field.Table{
		"vpcName":             field.Needs("controlPlaneSubnets", "computeSubnets"),
		"controlPlaneSubnets": field.Needs("vpcName"),
		"computeSubnets":      field.Needs("vpcName"),
		"serviceEndpoints":    endpoints(true),
	})(f)
}

func ibmMachines(f *field.Field) {
	hosts := f.At("dedicatedHosts")
	field.Needs("type")(hosts)
	if hosts.Set() && len(hosts.Items()) != len(f.At("zones").Items()) {
		hosts.Fail("needs one entry for each of zones")
	}
	field.Each(func(entry *field.Field) { field.Required(entry.At("name").Or("profile")) })(hosts)
}
