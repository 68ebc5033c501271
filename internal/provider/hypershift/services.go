package hypershift

import (
	"slices"
	"strconv"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/run/finding"
)

// service is how one part of a control plane is published.
type service struct {
	name, strategy, hostname string
	nodePort                 object.Object
	path                     []string
}

func servicesOf(cluster object.Object) []service {
	var all []service
	for i, item := range cluster.Maps("spec", "services") {
		how := item.Map("servicePublishingStrategy")
		s := service{
			name: item.String("service"), strategy: how.String("type"), nodePort: how.Map("nodePort"),
			path: []string{"spec", "services", strconv.Itoa(i), "servicePublishingStrategy"},
		}
		switch s.strategy {
		case "Route":
			s.hostname = how.String("route", "hostname")
		case "LoadBalancer":
			s.hostname = how.String("loadBalancer", "hostname")
		}
		all = append(all, s)
	}
	return all
}

// serviceNamed returns a service, which has no strategy if it is not listed.
func serviceNamed(all []service, name string) service {
	if i := slices.IndexFunc(all, func(s service) bool { return s.name == name }); i >= 0 {
		return all[i]
	}
	return service{name: name, path: []string{"spec", "services"}}
}

func sharedHostnames(cluster object.Object, all []service) []finding.Finding {
	var findings []finding.Finding
	for i, s := range all {
		if first := slices.IndexFunc(all, func(other service) bool { return other.hostname == s.hostname }); s.hostname != "" && first < i {
			findings = append(findings,
				provider.Refused(cluster, s.path, "the services %s and %s have the same hostname %s", all[first].name, s.name, s.hostname))
		}
	}
	return findings
}

func awsServices(cluster object.Object, all []service) []finding.Finding {
	var findings []finding.Finding
	for _, name := range []string{"Konnectivity", "OAuthServer", "Ignition"} {
		if s := serviceNamed(all, name); s.strategy != "Route" {
			findings = append(findings, provider.Refused(cluster, s.path, "on AWS, the service %s must be published by a Route", name))
		}
	}
	if api := serviceNamed(all, "APIServer"); api.strategy != "LoadBalancer" && (api.strategy != "Route" || api.hostname == "") {
		findings = append(findings,
			provider.Refused(cluster, api.path,
				"on AWS, the service APIServer must be published by a LoadBalancer, or a Route with a hostname"))
	}
	return findings
}
