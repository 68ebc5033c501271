package installconfig

import (
	"cmp"
	"net"
	"slices"

	. "slipway.dev/slipway/internal/provider/hive/field" //nolint:revive,staticcheck // the tables read as a language
)

func address(f *Field) { Is("an IP address", isIP)(f) }

func host(f *Field) {
	All(Required, Is("a host name in lower case or an IP address, with no scheme or port", isHost))(f)
}

func (c config) vSphere(f *Field) {
	OneOf("thin", "thick", "eagerZeroedThick")(f.At("diskType"))
	c.vSphereHosts(f.At("hosts"))
	if f.At("vCenter").Set() { // the installer derives the rest from the older fields
		return
	}
	servers, domains := f.At("vcenters"), f.At("failureDomains")
	All(Required, Each(All(Has("user", "password"), Fields(Table{"server": host}))))(servers)
	All(Required, Unique("name"), Each(All(Has("name", "region", "zone", "server"), Fields(Table{
		"server":     If(servers.Set(), OneOf(servers.Texts("server")...)),
		"regionType": Needs("zoneType"),
		"zoneType":   Needs("regionType"),
		"topology": All(Required, Has("datacenter", "datastore", "computeCluster", "networks"), Fields(Table{
			"networks": MaxItems(10), "tagIDs": MaxItems(10),
			"template": If(f.At("clusterOSImage").Set(), Forbidden("together with clusterOSImage")),
		})),
	}))))(domains)
}

func (c config) vSphereHosts(f *Field) {
	if !f.Set() {
		return
	}
	Each(Fields(Table{
		"role":          All(Required, OneOf("bootstrap", "control-plane", "compute")),
		"failureDomain": c.failureDomain,
		"networkDevice": All(Required, Fields(Table{
			"ipAddrs": All(Required, Each(Is("an address with its prefix length", isCIDR))),
			"gateway": address, "nameservers": All(MaxItems(3), Each(address)),
		})),
	}))(f)
	control, workers := c.replicas()
	for role, want := range map[string]int64{"bootstrap": 1, "control-plane": control, "compute": workers} {
		if got := len(slices.DeleteFunc(f.Texts("role"), func(other string) bool { return other != role })); int64(got) != want {
			f.Fail("has %d with the role %s, and needs %d", got, role, want)
		}
	}
}

func (c config) failureDomain(f *Field) {
	domains := c.own.At("failureDomains")
	If(domains.Set(), OneOf(domains.Texts("name")...))(f)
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

func (c config) vSphereMachines(f *Field) {
	if f.Key != "vsphere" { // the installer does not check the default for all pools
		return
	}
	Fields(Table{
		"osDisk.diskSizeGB": NotNegative, "memoryMB": NotNegative, "cpus": NotNegative, "coresPerSocket": NotNegative,
		"zones": All(Unique(""), Each(c.failureDomain)),
		"dataDisks": All(MaxItems(29), Each(Fields(Table{
			"name": All(Required, MaxLength(80)), "sizeGiB": All(Required, Between(1, 16384)),
			"provisioningMode": OneOf("Thin", "Thick", "EagerlyZeroed"),
		}))),
	})(f)
	cpus, cores := cmp.Or(f.At("cpus").Int(), 4), f.At("coresPerSocket").Int()
	if cores > 0 && cpus%cores != 0 {
		f.At("cpus").Fail("is %d, and must be a multiple of coresPerSocket, %d", cpus, cores)
	}
}

func openStack(f *Field) {
	Fields(Table{
		"externalDNS":      Each(address),
		"controlPlanePort": Fields(Table{"fixedIPs": All(Required, MaxItems(2), Each(func(ip *Field) { Required(ip.At("subnet.id").Or("name")) }))}),
	})(f)
}

func (c config) openStackMachines(f *Field) {
	OneOf("affinity", "anti-affinity", "soft-affinity", "soft-anti-affinity")(f.At("serverGroupPolicy"))
	if volume := f.At("rootVolume"); volume.Set() {
		c.since(14, All(ExactlyOne("type", "types"), If(f.At("zones").Set(), Has("zones"))))(volume)
	}
}

// nutanix does not ask for Prism Central's login, which Hive fills in.
func nutanix(f *Field) {
	endpoint := Table{"endpoint.address": host, "endpoint.port": All(Required, Between(1, 65535))}
	subnets := All(Required, MaxItems(32), Unique(""))
	Fields(Table{
		"prismCentral":        All(Required, Fields(endpoint)),
		"prismElements":       All(Required, Each(Has("uuid"))),
		"subnetUUIDs":         subnets,
		"prismAPICallTimeout": NotNegative,
		"failureDomains":      Each(All(Has("name", "prismElement.uuid"), Fields(Table{"subnetUUIDs": subnets}))),
	})(f)
}

func (c config) bareMetal(f *Field) {
	Fields(Table{
		"provisioningNetwork":     OneOf("Managed", "Unmanaged", "Disabled"),
		"provisioningNetworkCIDR": Is("a CIDR", isCIDR),
		"bootstrapProvisioningIP": address,
		"clusterProvisioningIP":   address,
	})(f)
	if c.At("capabilities").Set() { // without the Machine API, the installer does not look at the hosts
		return
	}
	hosts := f.At("hosts")
	All(Unique("name"), Unique("bootMACAddress"), Unique("bmc.address"), Each(Fields(Table{
		"name":     Required,
		"bootMode": OneOf("UEFI", "UEFISecureBoot", "legacy"),
		"bootMACAddress": All(Required, Is("a unicast MAC address", func(text string) bool {
			mac, err := net.ParseMAC(text)
			return err == nil && len(mac) == 6 && mac[0]&1 == 0
		})),
	})))(hosts)
	if control, workers := c.replicas(); int64(len(hosts.Items())) < control+workers {
		hosts.Fail("has %d entries, and the pools need %d", len(hosts.Items()), control+workers)
	}
}
