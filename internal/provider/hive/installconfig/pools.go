package installconfig

import (
	"slices"

	. "slipway.dev/slipway/internal/provider/hive/field" //nolint:revive,staticcheck // the tables read as a language
)

func (c config) machinePools() {
	control, compute, arbiter := c.At("controlPlane"), c.At("compute"), c.At("arbiter")
	c.machines(c.own.At("defaultMachinePlatform"), false)
	c.machinePool(control, false)
	c.machinePool(arbiter, false)
	c.controlPlane(control, arbiter)
	if _, isList := compute.Value.([]any); !isList {
		return
	}
	Unique("name")(compute)
	names := []string{"worker"}
	if c.on("aws") {
		names = append(names, "edge")
	}
	for _, pool := range compute.Items() {
		c.machinePool(pool, true)
		Fields(Table{"name": All(Required, OneOf(names...)), "fencing": Forbidden("for workers")})(pool)
		first, own := control.At("architecture"), pool.At("architecture")
		mixes := c.on("aws", "gcp") || c.on("baremetal") && first.Text() == "amd64" && own.Text() == "arm64"
		if first.Set() && own.Set() && first.Text() != own.Text() && !mixes {
			own.Fail("is %s, and on %s must be the control plane's, %s", own.Text(), c.Platform, first.Text())
		}
	}
}

func (c config) controlPlane(pool, arbiter *Field) {
	replicas, ownHosts := pool.At("replicas"), c.on("baremetal", "external", "none")
	If(replicas.Value == int64(0), Positive)(replicas)
	onlyOwnHosts := If(!ownHosts, Forbidden("on "+c.Platform))
	onlyOwnHosts(arbiter)
	onlyOwnHosts(pool.At("fencing"))
	if arbiter.Set() {
		If(!arbiter.At("replicas").Set(), Positive)(arbiter.At("replicas"))
		if replicas.Int() == 1 {
			replicas.Fail("must be at least 2 with an arbiter")
		}
	} else if credentials := pool.At("fencing.credentials"); replicas.Int() != 2 {
		Forbidden("unless the control plane has 2 replicas")(credentials)
	} else if len(credentials.Items()) != 2 && c.atLeast(19) {
		replicas.Fail("is 2, which needs an arbiter or two fencing credentials")
	}
	if replicas.Int() == 1 && c.on("baremetal") {
		c.since(22, Forbidden("for a single node on baremetal"))(c.At("bootstrapInPlace"))
	}
}

func (c config) machinePool(pool *Field, workers bool) {
	if !pool.Set() {
		return
	}
	NotNegative(pool.At("replicas"))
	OneOf("Enabled", "Disabled")(pool.At("hyperthreading"))
	c.architecture(pool.At("architecture"))
	for _, platform := range pool.At("platform").Items() {
		if platform.Key == c.Platform {
			c.machines(platform, workers)
		} else if c.own.Set() && slices.Contains([]string{"aws", "azure", "gcp", "ibmcloud", "baremetal", "vsphere", "openstack"}, platform.Key) {
			Forbidden("on " + c.Platform)(platform)
		}
	}
}

// architecture accepts a pool that names none, since the default is that of the release's own installer.
func (c config) architecture(f *Field) {
	known := []string{"amd64", "arm64", "ppc64le", "s390x"}
	if c.on("aws") {
		known = known[:2]
	}
	if !slices.Contains(known, f.Text()) {
		OneOf(known...)(f)
	} else if release := c.Release().Architecture; release != "" && release != f.Text() {
		f.Fail("is %s, but the release image is for %s only", f.Text(), release).Hint = "use the image of that architecture, or the -multi one"
	}
}

// machines checks the platform's section of a pool, or the default for all pools.
func (c config) machines(f *Field, workers bool) {
	if !f.Set() {
		return
	}
	switch c.Platform {
	case "aws":
		c.awsMachines(f)
	case "azure":
		azureMachines(f, workers)
	case "gcp":
		gcpMachines(f, workers)
	case "ibmcloud":
		ibmMachines(f)
	case "openstack":
		c.openStackMachines(f)
	case "vsphere":
		c.vSphereMachines(f)
	}
}

func (c config) platform() {
	ExactlyOne("aws", "azure", "baremetal", "external", "gcp", "ibmcloud", "libvirt", "none", "nutanix", "openstack", "ovirt", "powervc",
		"powervs", "vsphere")(c.At("platform"))
	if check := map[string]Check{
		"aws": c.aws, "azure": c.azure, "gcp": gcp, "ibmcloud": ibmCloud,
		"baremetal": c.bareMetal, "nutanix": nutanix, "openstack": openStack, "vsphere": c.vSphere,
	}[c.Platform]; check != nil && c.own.Set() {
		check(c.own)
	}
}
