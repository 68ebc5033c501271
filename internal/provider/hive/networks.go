package hive

import (
	"net/netip"
	"strconv"

	"slipway.dev/slipway/internal/run/finding"
)

type network struct {
	// role is the install-config's key. A default has no path.
	role   string
	prefix netip.Prefix
	path   []string
}

func (n network) String() string {
	if n.path == nil {
		return "the default " + n.role + " " + n.prefix.String()
	}
	return n.role + " " + n.prefix.String()
}

func configNetworks(in *Install) []finding.Finding {
	networks, findings := networksOf(in)
	for i, a := range networks {
		for _, b := range networks[i+1:] {
			if !a.prefix.Overlaps(b.prefix) || a.role == "machineNetwork" && b.role == a.role {
				continue
			}
			at := b.path
			if at == nil {
				at = a.path
			}
			findings = append(findings, invalidConfig("%s overlaps %s", a, b).Of(in.InConfig(at...)))
		}
	}
	return findings
}

func networksOf(in *Install) (networks []network, findings []finding.Finding) {
	for _, n := range []struct{ role, older, standard string }{
		{"machineNetwork", "machineCIDR", "10.0.0.0/16"}, {"clusterNetwork", "clusterNetworks", "10.128.0.0/14"}, {"serviceNetwork", "serviceCIDR", "172.30.0.0/16"},
	} {
		entries := in.Config.List("networking", n.role)
		if len(entries) == 0 && in.Config.Get("networking", n.older) == nil && in.Config.Get("platform", "powervs") == nil {
			networks = append(networks, network{role: n.role, prefix: netip.MustParsePrefix(n.standard)})
		}
		for i, entry := range entries {
			path := []string{"networking", n.role, strconv.Itoa(i)}
			if m, isMap := entry.(map[string]any); isMap {
				entry, path = m["cidr"], append(path, "cidr")
			}
			text, _ := entry.(string)
			if prefix, err := netip.ParsePrefix(text); err == nil {
				networks = append(networks, network{n.role, prefix, path})
			} else {
				findings = append(findings, invalidConfig("%s %q is not a CIDR", n.role, text).Of(in.InConfig(path...)))
			}
		}
	}
	return networks, findings
}
