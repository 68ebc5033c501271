package installconfig

import (
	"net/netip"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/provider/hive/field"
)

// vips checks the virtual IPs of the platforms that balance their own load.
func (c config) vips(all networks) {
	if !c.on("baremetal", "nutanix", "openstack", "vsphere") {
		return
	}
	balancer := c.own.At("loadBalancer.type")
	field.OneOf("OpenShiftManagedDefault", "UserManaged")(balancer)
	managed := balancer.Text() != "UserManaged"
	if records := c.own.At("dnsRecordsType"); managed && records.Text() == "External" {
		records.Fail("can be External only with a UserManaged load balancer")
	}
	api, ingress := c.vipList("apiVIP", all, managed), c.vipList("ingressVIP", all, managed)
	// On bare metal the installer looks a missing one up in DNS, and on OpenStack it picks one unless the user has the balancer.
	if c.on("openstack") && !managed || c.on("nutanix", "vsphere") && len(api)+len(ingress) > 0 {
		field.If(len(api) == 0, field.Required)(c.own.At("apiVIPs"))
		field.If(len(ingress) == 0, field.Required)(c.own.At("ingressVIPs"))
	}
	for _, vip := range ingress {
		if managed && slices.ContainsFunc(api, func(other *field.Field) bool { return strings.EqualFold(other.Text(), vip.Text()) }) {
			vip.Fail("is %s, which is the API's VIP too", vip.Text())
		}
	}
}

// vipList checks and returns the VIPs under a key, or under its plural.
func (c config) vipList(key string, all networks, managed bool) []*field.Field {
	list, single := c.own.At(key+"s"), c.own.At(key)
	vips := list.Items()
	if len(vips) > 0 {
		field.OneOf(list.Texts("")...)(single)
	} else if single.Set() {
		vips = []*field.Field{single}
	}
	field.MaxItems(2)(list)
	machines := all.of(machine)
	v4, v6 := all.of(service).families()
	var previous netip.Addr
	for i, vip := range vips {
		address, err := netip.ParseAddr(vip.Text())
		switch {
		case err != nil:
			vip.Fail("is not an IP address")
		case i == 1 && previous.BitLen() == address.BitLen():
			list.Fail("may have two entries only if one is IPv4 and the other IPv6")
		case managed && c.on("baremetal", "openstack") && len(machines) > 0 && machines.holding(address) < 0:
			vip.Fail("is %s, which is outside %s", address, machines[0]).Hint = "a VIP must be in one of networking.machineNetwork"
		case i == 0 && v4 && v6 && !c.on("nutanix") && slices.ContainsFunc([]string{machine, cluster, service}, func(role string) bool {
			return all.of(role)[0].prefix.Addr().Is4() != address.Is4()
		}):
			vip.Fail("must be of the IP family that comes first in each list of networks")
		}
		previous = address
	}
	return vips
}
