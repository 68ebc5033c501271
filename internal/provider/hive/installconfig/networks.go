package installconfig

import (
	"cmp"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/provider/hive/field"
)

// The roles of networks.
const (
	machine = "machineNetwork"
	cluster = "clusterNetwork"
	service = "serviceNetwork"
	join    = "internalJoinSubnet"
)

type network struct {
	role   string
	prefix netip.Prefix
	// at is the field that has the CIDR or, for a default, would have the list.
	at *field.Field
}

func (n network) String() string {
	if !n.at.Set() {
		return "the default " + n.role + " " + n.prefix.String()
	}
	return n.role + " " + n.prefix.String()
}

type networks []network

func (all networks) of(roles ...string) networks {
	return slices.DeleteFunc(slices.Clone(all), func(n network) bool { return !slices.Contains(roles, n.role) })
}

func (all networks) holding(address netip.Addr) int {
	return slices.IndexFunc(all, func(n network) bool { return n.prefix.Contains(address) })
}

func (all networks) families() (v4, v6 bool) {
	for _, n := range all {
		v4, v6 = v4 || n.prefix.Addr().Is4(), v6 || n.prefix.Addr().Is6()
	}
	return v4, v6
}

// networks checks the networking section, and returns its networks. It returns none if one is not a CIDR.
func (c config) networks() networks {
	section := c.At("networking")
	plugin := section.At("networkType").Or("type")
	ovn := !plugin.Set() || strings.EqualFold(plugin.Text(), "OVNKubernetes")
	if (strings.EqualFold(plugin.Text(), "OpenShiftSDN") || strings.EqualFold(plugin.Text(), "Kuryr")) && c.atLeast(15) {
		plugin.Fail("is %s, which cannot be installed from 4.15 on, and the release is %s", plugin.Text(), c.Release().Version).
			Hint = "use OVNKubernetes"
	}
	field.Fields(field.Table{
		"ovnKubernetesConfig": field.If(!ovn, field.Forbidden("unless networkType is OVNKubernetes")),
		"clusterNetworkMTU": c.since(15, field.All(field.Between(1000, 8901),
			field.If(!ovn || !c.on("aws"), field.Forbidden("except on AWS with OVNKubernetes")))),
	})(section)
	all, ok := readNetworks(section)
	if !ok || c.on("powervs") { // which has defaults of its own
		return nil
	}
	for i, n := range all {
		n.checkSize()
		n.checkOverlap(all[:i])
	}
	c.hostPrefixes(all, ovn)
	c.ipFamilies(all)
	if ovn {
		c.reserved(all)
	}
	return all
}

func readNetworks(section *field.Field) (all networks, ok bool) {
	ok = true
	add := func(role string, f *field.Field) {
		if _, isMap := f.Value.(map[string]any); isMap {
			f = f.At("cidr")
		}
		prefix, err := netip.ParsePrefix(f.Text())
		if err != nil {
			f.Report("%s %q is not a CIDR", role, f.Text())
		}
		all, ok = append(all, network{role, prefix, f}), ok && err == nil
	}
	for _, n := range []struct{ role, older, standard string }{
		{machine, "machineCIDR", "10.0.0.0/16"}, {cluster, "clusterNetworks", "10.128.0.0/14"}, {service, "serviceCIDR", "172.30.0.0/16"},
	} {
		f := section.At(n.role).Or(n.older)
		switch _, isList := f.Value.([]any); {
		case !f.Set():
			all = append(all, network{n.role, netip.MustParsePrefix(n.standard), f})
		case isList:
			field.Each(func(item *field.Field) { add(n.role, item) })(f)
		case f.Key == n.older:
			add(n.role, f)
		default:
			f.Fail("must be a list")
			ok = false
		}
	}
	if f := section.At("ovnKubernetesConfig.ipv4." + join); f.Set() {
		add(join, f)
	}
	return all, ok
}

func (n network) checkSize() {
	widest := 12
	if n.prefix.Addr().Is6() {
		widest = 108
	}
	switch {
	case n.prefix.Addr().IsUnspecified():
		n.at.Report("%s has no address", n)
	case n.prefix != n.prefix.Masked():
		n.at.Report("%s does not start at its network's first address", n).Hint = "that network is " + n.prefix.Masked().String()
	case n.role == service && n.prefix.Bits() < widest:
		n.at.Report("%s is larger than a /%d", n, widest)
	}
}

func (n network) checkOverlap(earlier networks) {
	for _, other := range earlier {
		if !other.prefix.Overlaps(n.prefix) {
			continue
		}
		at := n.at
		if !at.Set() {
			at = other.at
		}
		at.Report("%s overlaps %s", other, n)
	}
}

func (c config) hostPrefixes(all networks, ovn bool) {
	var first, nodes int64
	for _, n := range all.of(cluster) {
		f, bits := n.at.Parent.At("hostPrefix"), int64(n.prefix.Bits())
		if !n.at.Set() {
			nodes += 1 << (23 - bits)
			continue
		}
		switch size := f.Int(); {
		case size == 0 && (!ovn || f.Parent.At("hostSubnetLength").Set()):
		case n.prefix.Addr().Is6() && size != 64:
			f.Fail("must be 64 for IPv6")
		case size < bits:
			f.Fail("must be set to at least %d, so that a node's subnet fits in %s", bits, n.prefix)
		case n.prefix.Addr().Is4():
			if first = cmp.Or(first, size); size != first && c.atLeast(19) {
				f.Fail("is %d, and must be %d like that of the first IPv4 network", size, first)
			}
			nodes += 1 << min(size-bits, 32)
		}
	}
	for _, n := range all.of(join) {
		if n.prefix.Addr().Is4() && nodes >= 1<<(32-n.prefix.Bits())-3 {
			n.at.Report("%s is too small for the %d nodes that clusterNetwork allows", n, nodes)
		}
	}
}

// ipFamilies checks single and dual stack, which the service networks choose between.
func (c config) ipFamilies(all networks) {
	services := all.of(service)
	v4, v6 := services.families()
	dual, list := v4 && v6, c.At("networking."+service)
	declared := strings.HasPrefix(c.own.At("ipFamily").Text(), "DualStack")
	switch {
	case dual && len(services) > 2, !dual && len(services) > 1:
		list.Fail("may have only one network of each IP family")
	case v6 && c.on("aws", "azure", "gcp", "ibmcloud") && !declared:
		list.Fail("has IPv6, which on %s needs a dual-stack ipFamily, where the release has one", c.Platform)
		return
	case declared && !dual:
		list.Fail("needs an IPv4 and an IPv6 network for a dual-stack ipFamily")
	}
	for _, role := range []string{machine, cluster, service} {
		own := all.of(role)
		has4, has6 := own.families()
		// AWS assigns the IPv6 range of a new VPC.
		if dual && (!has4 || !has6 && (role != machine || !c.on("aws"))) {
			c.At("networking." + role).Fail("needs an IPv4 and an IPv6 network, as serviceNetwork has both")
		} else if dual && has6 {
			c.firstFamily(own[0])
		}
	}
}

func (c config) firstFamily(first network) {
	wants6 := c.on("aws") && c.own.At("ipFamily").Text() == "DualStackIPv6Primary"
	if (c.on("aws", "nutanix") || c.on("azure") && first.role == service) && first.prefix.Addr().Is6() != wants6 {
		first.at.Report("%s is of the wrong IP family to come first on %s", first, c.Platform)
	}
}

// reserved checks the subnets that OVN-Kubernetes keeps for itself.
func (c config) reserved(all networks) {
	subnets := []string{"100.64.0.0/16", "100.88.0.0/16", "169.254.0.0/17", "fd98::/64", "fd97::/64", "fd69::/112"}
	if len(all.of(join)) > 0 {
		subnets = subnets[1:]
	}
	for _, subnet := range subnets {
		prefix := netip.MustParsePrefix(subnet)
		for _, n := range all {
			if n.role != join && n.prefix.Overlaps(prefix) && c.atLeast(14) {
				// An earlier installer lets it pass, and a manifest may then move the subnet.
				n.at.Report("%s overlaps %s, which OVN-Kubernetes keeps for itself", n, subnet).Warning = !c.atLeast(19)
			}
		}
	}
}

func proxy(f *field.Field, all networks) {
	if !f.Set() {
		return
	}
	if !f.At("httpProxy").Or("httpsProxy").Set() {
		f.Fail("needs httpProxy or httpsProxy")
	}
	inner := all.of(cluster, service, join)
	server := func(schemes ...string) field.Check {
		return field.Is("an "+strings.Join(schemes, " or ")+" URL whose host is outside the cluster's own networks", func(text string) bool {
			u, err := url.ParseRequestURI(text)
			if err != nil {
				return false
			}
			address, _ := netip.ParseAddr(u.Hostname())
			return slices.Contains(schemes, u.Scheme) && inner.holding(address) < 0
		})
	}
	field.Fields(field.Table{
		"httpProxy": filledIn(server("http")), "httpsProxy": filledIn(server("http", "https")),
		"noProxy": field.Is("* alone, or domains, addresses and CIDRs between commas, with no spaces or wildcards", func(text string) bool {
			return text == "*" || !slices.ContainsFunc(strings.Split(text, ","), func(entry string) bool {
				return !isIP(entry) && !isCIDR(entry) && !isDomain(strings.TrimPrefix(entry, "."))
			})
		}),
	})(f)
}

func isIP(text string) bool {
	_, err := netip.ParseAddr(text)
	return err == nil
}

func isCIDR(text string) bool {
	_, err := netip.ParsePrefix(text)
	return err == nil
}

func isHost(text string) bool { return isIP(text) || isSubdomain(text) }
