package hive

import (
	"slices"
	"strconv"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/run/finding"
)

func checkPool(s *folder, in *Install) []finding.Finding {
	if in.Cluster.Kind() != ClusterPool {
		return nil
	}
	findings := slices.Concat(inventory(in), poolSize(in), poolWorkers(in))
	for _, entry := range Inventory(in.Cluster) {
		if c := s.customizations[entry.To]; c != nil {
			findings = append(findings, inventoryEntry(s, in, c)...)
		}
	}
	return findings
}

func inventory(in *Install) []finding.Finding {
	var findings []finding.Finding
	report := func(at []string, format string, args ...any) {
		findings = append(findings, finding.New(RuleInventoryInvalid, format, args...).Of(in.InCluster(at...)))
	}
	entries, seen := Inventory(in.Cluster), map[object.ID]bool{}
	if len(entries) == 0 && in.Cluster.List("spec", "inventory") != nil {
		report([]string{"spec", "inventory"}, "an empty inventory has no free entry, so the pool makes no cluster: leave the field out")
	}
	for _, entry := range entries {
		switch {
		case entry.To.Kind != CustomizationKind || entry.To.Name == "":
			report(entry.Path, "an inventory entry must name a ClusterDeploymentCustomization")
		case seen[entry.To]:
			report(entry.Path, "the inventory lists %s twice", entry.To.Name)
		case entry.To == CustomizationRef(in.Cluster).To:
			report(entry.Path, "%s is both the customizationRef and an inventory entry, so Hive's two copies of it collide", entry.To.Name)
		}
		seen[entry.To] = true
	}
	return findings
}

func poolSize(in *Install) []finding.Finding {
	var findings []finding.Finding
	size, _ := in.Cluster.Int("spec", "size")
	distinct := map[object.ID]bool{}
	for _, entry := range Inventory(in.Cluster) {
		distinct[entry.To] = true
	}
	if n := len(distinct); n > 0 && size > int64(n) {
		findings = append(findings, finding.New(RuleInventoryInvalid,
			"size is %d, but the inventory can serve only %d", size, n).AsWarning().
			Of(in.InCluster("spec", "size")).WithHint("each cluster, claimed or not, holds one entry until it is deleted"))
	}
	platform := Platform(in.Cluster.Map("spec", "platform"))
	if running, _ := in.Cluster.Int("spec", "runningCount"); running != size && (platform == "openstack" || platform == "vsphere") {
		findings = append(findings, finding.New(RuleInventoryInvalid,
			"clusters on %s cannot hibernate, so runningCount must equal size", platform).
			Of(in.InCluster("spec", "runningCount")))
	}
	return findings
}

func poolWorkers(in *Install) []finding.Finding {
	const hivesOwn = 3
	for i, pool := range in.Config.Maps("compute") {
		replicas, set := pool.Int("replicas")
		if set && replicas != hivesOwn && pool.String("name") == "worker" && in.Cluster.Get("spec", "skipMachinePools") != true {
			return []finding.Finding{finding.Warn(RuleCustomizationIgnored,
				"the template asks for %d workers, but Hive gives each cluster a MachinePool of %d", replicas, hivesOwn).
				Of(in.InConfig("compute", strconv.Itoa(i), "replicas")).WithHint("set skipMachinePools: true on the pool")}
		}
	}
	return nil
}

// inventoryEntry computes the install-config that an entry's cluster would get, and checks it like any other.
func inventoryEntry(s *folder, in *Install, c *Customization) []finding.Finding {
	var findings []finding.Finding
	if in.Config == nil {
		for i := range c.InstallConfig {
			findings = append(findings, c.InstallConfig[i].CheckByPath()...)
		}
		return findings
	}
	patched, findings, ok := withEntry(in, c)
	if !ok {
		return findings
	}
	ofTemplate := configFindings(s, in)
	for _, f := range configFindings(s, patched) {
		if !slices.Contains(ofTemplate, f) {
			f.Message = "with the inventory entry " + c.ID.Name + ", " + f.Message
			findings = append(findings, f.Of(blame(c, in, f)))
		}
	}
	return findings
}

// withEntry returns the install of the cluster that gets an inventory entry.
func withEntry(in *Install, c *Customization) (*Install, []finding.Finding, bool) {
	patched := *in
	template := object.Object(object.Clone(map[string]any(in.written)).(map[string]any))
	// Hive sets these two before it patches.
	template.Set(in.Cluster.Name()+"-xxxxx", "metadata", "name")
	template.Set(in.Cluster.String("spec", "baseDomain"), "baseDomain")
	result, findings, ok := Try(map[string]any(template), c.InstallConfig, "the pool's template", RuleInventoryInvalid)
	patched.setConfig(result)
	return &patched, findings, ok
}

func configFindings(s *folder, in *Install) []finding.Finding {
	return slices.Concat(configContent(s, in), credentialsModes(s, in), credentialsIncomplete(s, in), poolWorkers(in))
}

// blame returns the last operation that wrote at or around a finding's field.
func blame(c *Customization, in *Install, f finding.Finding) object.Reference {
	field := strings.TrimPrefix(f.Field, object.Pointer(in.InConfig().Path...)) + "/"
	for _, e := range slices.Backward(c.InstallConfig) {
		if path := e.Path + "/"; e.Op.Op != "test" && (strings.HasPrefix(field, path) || strings.HasPrefix(path, field)) {
			return e.At
		}
	}
	return object.Reference{To: c.ID, Path: []string{"spec", InstallConfigPatches}}
}

// inventoryCrossChecks requires that each inventory entry exists, and serves only one pool.
func inventoryCrossChecks(s *provider.Folder) []finding.CrossCheck {
	var checks []finding.CrossCheck
	for _, pool := range s.Objects.OfKind(ClusterPool) {
		seen := map[object.ID]bool{}
		for _, entry := range Inventory(pool) {
			if seen[entry.To] || entry.To.Kind != CustomizationKind || entry.To.Name == "" {
				continue
			}
			seen[entry.To] = true
			checks = append(checks, finding.CrossCheck{Kind: finding.Reserves, To: entry.To, Finding: finding.New(RuleInventoryInvalid,
				"%s is in the inventory of another pool too", entry.To.Name).On(pool.ID(), entry.Path...).
				WithHint("two pools release each other's reservations: give each its own entries")})
			if s.Objects.Find(entry.To) == nil {
				checks = append(checks, finding.CrossCheck{Kind: finding.Needs, To: entry.To, Finding: s.Dangling(RuleInventoryInvalid, pool, entry)})
			}
		}
	}
	return checks
}
