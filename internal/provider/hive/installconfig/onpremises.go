package installconfig

import (
	"cmp"
	"net"
	"slices"

	"slipway.dev/slipway/internal/provider/hive/field"
)

func address(f *field.Field) { field.Is("an IP address", isIP)(f) }

func host(f *field.Field) {
	field.All(field.Required, field.Is("a host name in lower case or an IP address, with no scheme or port", isHost))(f)
}

func (c config) vSphere(f *field.Field) {
	field.OneOf("thin", "thick", "eagerZeroedThick")(f.At("diskType"))
	c.vSphereHosts(f.At("hosts"))
	if f.At("vCenter").Set() { // the installer derives the rest from the older fields
		return
	}
	servers, domains := f.At("vcenters"), f.At("failureDomains")
	field.All(field.Required, field.Each(field.All(field.Has("user", "password"), field.Fields(field.Table{"server": host}))))(servers)
	field.All(field.Required, field.Unique("name"),
		field.Each(field.All(field.Has("name", "region", "zone", "server"), field.Fields(field.Table{
			"server":     field.If(servers.Set(), field.OneOf(servers.Texts("server")...)),
			"regionType": field.Needs("zoneType"),
			"zoneType":   field.Needs("regionType"),
			"topology": field.All(field.Required, field.Has("datacenter", "datastore", "computeCluster", "networks"), field.Fields(field.Table{
				"networks": field.MaxItems(10), "tagIDs": field.MaxItems(10),
				"template": field.If(f.At("clusterOSImage").Set(), field.Forbidden("together with clusterOSImage")),
			})),
		}))))(domains)
}

func (c config) vSphereHosts(f *field.Field) {
	if !f.Set() {
		return
	}
	field.Each(field.Fields(field.Table{
		"role":          field.All(field.Required, field.OneOf("bootstrap", "control-plane", "compute")),
		"failureDomain": c.failureDomain,
		"networkDevice": field.All(field.Required, field.Fields(field.Table{
			"ipAddrs": field.All(field.Required, field.Each(field.Is("an address with its prefix length", isCIDR))),
			"gateway": address, "nameservers": field.All(field.MaxItems(3), field.Each(address)),
		})),
	}))(f)
	control, workers := c.replicas()
	for role, want := range map[string]int64{"bootstrap": 1, "control-plane": control, "compute": workers} {
		if got := len(slices.DeleteFunc(f.Texts("role"), func(other string) bool { return other != role })); int64(got) != want {
			f.Fail("has %d with the role %s, and needs %d", got, role, want)
		}
	}
}

func (c config) failureDomain(f *field.Field) {
	domains := c.own.At("failureDomains")
	field.If(domains.Set(), field.OneOf(domains.Texts("name")...))(f)
}

// replicas returns the sizes of the control plane and the workers' pool.
func (c config) replicas() (control, workers int64) {
	workers = 3
	for _, pool := range c.At("compute").Items() {
		if n, set := pool.At("replicas").Value.(int64); set {
			workers = n
		}
	}
	return cmp.Or(c.At("controlPlane.replicas").Int(), 3), workers
}

func (c config) vSphereMachines(f *field.Field) {
	if f.Key != "vsphere" { // the installer does not check the default for all pools
		return
	}
	field.Fields(field.Table{
		"osDisk.diskSizeGB": field.NotNegative, "memoryMB": field.NotNegative, "cpus": field.NotNegative, "coresPerSocket": field.NotNegative,
		"zones": field.All(field.Unique(""), field.Each(c.failureDomain)),
		"dataDisks": field.All(field.MaxItems(29), field.Each(field.Fields(field.Table{
			"name": field.All(field.Required, field.MaxLength(80)), "sizeGiB": field.All(field.Required, field.Between(1, 16384)),
			"provisioningMode": field.OneOf("Thin", "Thick", "EagerlyZeroed"),
		}))),
	})(f)
	cpus, cores := cmp.Or(f.At("cpus").Int(), 4), f.At("coresPerSocket").Int()
	if cores > 0 && cpus%cores != 0 {
		f.At("cpus").Fail("is %d, and must be a multiple of coresPerSocket, %d", cpus, cores)
	}
}

func openStack(f *field.Field) {
	field.Fields(field.Table{
		"externalDNS": field.Each(address),
		"controlPlanePort": field.Fields(field.Table{"fixedIPs": field.All(field.Required, field.MaxItems(2),
			field.Each(func(ip *field.Field) { field.Required(ip.At("subnet.id").Or("name")) }))}),
	})(f)
}

func (c config) openStackMachines(f *field.Field) {
	field.OneOf("affinity", "anti-affinity", "soft-affinity", "soft-anti-affinity")(f.At("serverGroupPolicy"))
	if volume := f.At("rootVolume"); volume.Set() {
		c.since(14, field.All(field.ExactlyOne("type", "types"), field.If(f.At("zones").Set(), field.Has("zones"))))(volume)
	}
}

// nutanix does not ask for Prism Central's login, which Hive fills in.
func nutanix(f *field.Field) {
	endpoint := field.Table{"endpoint.address": host, "endpoint.port": field.All(field.Required, field.Between(1, 65535))}
	subnets := field.All(field.Required, field.MaxItems(32), field.Unique(""))
	field.Fields(field.Table{
		"prismCentral":        field.All(field.Required, field.Fields(endpoint)),
		"prismElements":       field.All(field.Required, field.Each(field.Has("uuid"))),
		"subnetUUIDs":         subnets,
		"prismAPICallTimeout": field.NotNegative,
		"failureDomains": field.Each(field.All(field.Has("name", "prismElement.uuid"),
			field.Fields(field.Table{"subnetUUIDs": subnets}))),
	})(f)
}

func (c config) bareMetal(f *field.Field) {
	field.Fields(field.Table{
		"provisioningNetwork":     field.OneOf("Managed", "Unmanaged", "Disabled"),
		"provisioningNetworkCIDR": field.Is("a CIDR", isCIDR),
		"bootstrapProvisioningIP": address,
		"clusterProvisioningIP":   address,
	})(f)
	if c.At("capabilities").Set() { // without the Machine API, the installer does not look at the hosts
		return
	}
	hosts := f.At("hosts")
	field.All(field.Unique("name"), field.Unique("bootMACAddress"), field.Unique("bmc.address"), field.Each(field.Fields(field.Table{
		"name":     field.Required,
		"bootMode": field.OneOf("UEFI", "UEFISecureBoot", "legacy"),
		"bootMACAddress": field.All(field.Required, field.Is("a unicast MAC address", func(text string) bool {
			mac, err := net.ParseMAC(text)
			return err == nil && len(mac) == 6 && mac[0]&1 == 0
		})),
	})))(hosts)
	if control, workers := c.replicas(); int64(len(hosts.Items())) < control+workers {
		hosts.Fail("has %d entries, and the pools need %d", len(hosts.Items()), control+workers)
	}
}
