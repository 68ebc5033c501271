package hypershift

import (
	"cmp"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	utilnet "k8s.io/apimachinery/pkg/util/net"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/run/finding"
)

// network is a range of addresses that a cluster sets at path, or has by default.
type network struct {
	role      string
	prefix    netip.Prefix
	path      []string
	isDefault bool
}

func (n network) String() string {
	if n.isDefault {
		return "the default " + n.role + " " + n.prefix.String()
	}
	return n.role + " " + n.prefix.String()
}

// networks collects the ranges of a cluster, and the findings on those that are no CIDRs.
type networks struct {
	cluster  object.Object
	all      []network
	findings []finding.Finding
}

func (n *networks) refuse(path []string, format string, args ...any) {
	n.findings = append(n.findings, provider.Refused(n.cluster, path, format, args...))
}

func (n *networks) add(role, standard string, path ...string) {
	text, _ := object.At(map[string]any(n.cluster), path...).(string)
	if text == "" && standard == "" {
		return
	}
	prefix, err := netip.ParsePrefix(cmp.Or(text, standard))
	if err != nil {
		n.refuse(path, "%s %q is not a CIDR", role, text)
		return
	}
	n.all = append(n.all, network{role, prefix, path, text == ""})
}

func checkNetworks(cluster object.Object) []finding.Finding {
	if platformOf(cluster) == "IBMCloud" {
		return nil // HyperShift makes none of these checks there
	}
	n := &networks{cluster: cluster}
	for _, list := range [][2]string{{"clusterNetwork", "10.132.0.0/14"}, {"serviceNetwork", "172.31.0.0/16"}, {"machineNetwork", ""}} {
		n.add(list[0], list[1], "spec", "networking", list[0], "0", "cidr")
	}
	primary := slices.Clone(n.all)
	for _, role := range []string{"clusterNetwork", "serviceNetwork", "machineNetwork"} {
		for i := 1; i < len(cluster.List("spec", "networking", role)); i++ {
			n.add(role, "", "spec", "networking", role, strconv.Itoa(i), "cidr")
		}
	}
	if len(n.findings) > 0 {
		return n.findings
	}
	n.addOVN()
	n.checkOverlaps()
	n.checkPrimary(primary)
	n.checkNodePort()
	return n.findings
}

// addOVN adds the subnets that OVN-Kubernetes keeps for itself.
func (n *networks) addOVN() {
	if cmp.Or(n.cluster.String("spec", "networking", "networkType"), "OVNKubernetes") != "OVNKubernetes" {
		return
	}
	standard := map[string]string{}
	if platformOf(n.cluster) == "KubeVirt" {
		standard["ipv4.internalJoinSubnet"], standard["ipv6.internalJoinSubnet"] = "100.66.0.0/16", "fd99::/64"
	}
	config := []string{"spec", "operatorConfiguration", "clusterNetworkOperator", "ovnKubernetesConfig"}
	if n.cluster.Get(config...) == nil && len(standard) == 0 {
		return
	}
	for _, field := range []string{"v4InternalSubnet", "v6InternalSubnet", "ipv4.internalJoinSubnet", "ipv6.internalJoinSubnet",
		"ipv4.internalTransitSwitchSubnet", "ipv6.internalTransitSwitchSubnet"} {
		n.add(field, standard[field], slices.Concat(config, strings.Split(field, "."))...)
	}
}

func (n *networks) checkOverlaps() {
	for i, a := range n.all {
		for _, b := range n.all[i+1:] {
			switch {
			case !a.prefix.Overlaps(b.prefix):
			case b.isDefault:
				n.refuse(a.path, "%s overlaps %s", a, b)
			default:
				n.refuse(b.path, "%s overlaps %s", b, a)
			}
		}
	}
}

// checkPrimary checks the first network of each list against the address at which nodes reach the API server.
func (n *networks) checkPrimary(primary []network) {
	path, standard := []string{"spec", "networking", "apiServer", "advertiseAddress"}, "172.20.0.1"
	first := primary[0]
	if first.prefix.Addr().Is6() {
		standard = "fd00::1"
	}
	address, err := netip.ParseAddr(cmp.Or(n.cluster.String(path...), standard))
	if err != nil || address.Is6() != first.prefix.Addr().Is6() {
		n.refuse(path, "advertiseAddress %q is not an IP address of the same family as %s", n.cluster.String(path...), first)
	}
	for _, other := range primary {
		if other.prefix.Addr().Is6() != first.prefix.Addr().Is6() {
			n.refuse(other.path, "%s and %s come first in their lists, and are of different IP families", other, first)
		}
		if other.prefix.Contains(address) {
			n.refuse(other.path, "%s contains %s, the API server's advertiseAddress", other, address)
		}
	}
}

func (n *networks) checkNodePort() {
	path := []string{"spec", "configuration", "network", "serviceNodePortRange"}
	ports, err := utilnet.ParsePortRange(cmp.Or(n.cluster.String(path...), "30000-32767"))
	if err != nil {
		n.refuse(path, "serviceNodePortRange is not a range such as 30000-32767")
		return
	}
	api := serviceNamed(servicesOf(n.cluster), "APIServer")
	if api.strategy != "NodePort" {
		return
	}
	if api.nodePort == nil {
		n.refuse(api.path, "the APIServer service has the type NodePort, and no nodePort")
	}
	if port, _ := api.nodePort.Int("port"); port > 0 && !ports.Contains(int(port)) {
		n.refuse(api.path, "the APIServer's nodePort %d is outside the range %s", port, ports)
	}
	address, _ := netip.ParseAddr(api.nodePort.String("address")) // a host name is in no network
	for _, other := range n.all {
		if other.role == "serviceNetwork" && other.prefix.Contains(address) {
			n.refuse(api.path, "the APIServer's nodePort address %s is inside %s", address, other)
		}
	}
}
