package installconfig

import (
	"slices"

	"slipway.dev/slipway/internal/provider/hive/field"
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
	field.Unique("name")(compute)
	names := []string{"worker"}
	if c.on("aws") {
		names = append(names, "edge")
	}
	for _, pool := range compute.Items() {
		c.machinePool(pool, true)
		field.Fields(field.Table{"name": field.All(field.Required, field.OneOf(names...)), "fencing": field.Forbidden("for workers")})(pool)
		first, own := control.At("architecture"), pool.At("architecture")
		mixes := c.on("aws", "gcp") || c.on("baremetal") && first.Text() == "amd64" && own.Text() == "arm64"
		if first.Set() && own.Set() && first.Text() != own.Text() && !mixes {
			own.Fail("is %s, and on %s must be the control plane's, %s", own.Text(), c.Platform, first.Text())
		}
	}
}

func (c config) controlPlane(pool, arbiter *field.Field) {
	replicas, ownHosts := pool.At("replicas"), c.on("baremetal", "external", "none")
	field.If(replicas.Value == int64(0), field.Positive)(replicas)
	onlyOwnHosts := field.If(!ownHosts, field.Forbidden("on "+c.Platform))
	onlyOwnHosts(arbiter)
	onlyOwnHosts(pool.At("fencing"))
	if arbiter.Set() {
		field.If(!arbiter.At("replicas").Set(), field.Positive)(arbiter.At("replicas"))
		if replicas.Int() == 1 {
			replicas.Fail("must be at least 2 with an arbiter")
		}
	} else if credentials := pool.At("fencing.credentials"); replicas.Int() != 2 {
		field.Forbidden("unless the control plane has 2 replicas")(credentials)
	} else if len(credentials.Items()) != 2 && c.atLeast(19) {
		replicas.Fail("is 2, which needs an arbiter or two fencing credentials")
	}
	if replicas.Int() == 1 && c.on("baremetal") {
		c.since(22, field.Forbidden("for a single node on baremetal"))(c.At("bootstrapInPlace"))
	}
}

func (c config) machinePool(pool *field.Field, workers bool) {
	if !pool.Set() {
		return
	}
	field.NotNegative(pool.At("replicas"))
	field.OneOf("Enabled", "Disabled")(pool.At("hyperthreading"))
	c.architecture(pool.At("architecture"))
	for _, platform := range pool.At("platform").Items() {
		if platform.Key == c.Platform {
			c.machines(platform, workers)
		} else if c.own.Set() && slices.Contains([]string{"aws", "azure", "gcp", "ibmcloud", "baremetal", "vsphere", "openstack"}, platform.Key) {
			field.Forbidden("on " + c.Platform)(platform)
		}
	}
}

// architecture accepts a pool that names none, since the default is that of the release's own installer.
func (c config) architecture(f *field.Field) {
	known := []string{"amd64", "arm64", "ppc64le", "s390x"}
	if c.on("aws") {
		known = known[:2]
	}
	if !slices.Contains(known, f.Text()) {
		field.OneOf(known...)(f)
	} else if release := c.Release().Architecture; release != "" && release != f.Text() {
		f.Fail("is %s, but the release image is for %s only",
			f.Text(), release).Hint = "use the image of that architecture, or the -multi one"
	}
}

// machines checks the platform's section of a pool, or the default for all pools.
func (c config) machines(f *field.Field, workers bool) {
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
	field.ExactlyOne("aws", "azure", "baremetal", "external", "gcp", "ibmcloud", "libvirt", "none", "nutanix", "openstack", "ovirt",
		"powervc",
		"powervs", "vsphere")(c.At("platform"))
	if check := map[string]field.Check{
		"aws": c.aws, "azure": c.azure, "gcp": gcp, "ibmcloud": ibmCloud,
		"baremetal": c.bareMetal, "nutanix": nutanix, "openstack": openStack, "vsphere": c.vSphere,
	}[c.Platform]; check != nil && c.own.Set() {
		check(c.own)
	}
}
