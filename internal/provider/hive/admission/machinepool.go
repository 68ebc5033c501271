package admission

import (
	"k8s.io/apimachinery/pkg/util/validation"

	"slipway.dev/slipway/internal/provider/hive/field"
)

// MachinePool checks a MachinePool.
func MachinePool(o *field.Field) {
	spec := o.At("spec")
	cluster, pool := spec.At("clusterDeploymentRef.name"), spec.At("name")
	field.Required(cluster)
	field.Required(pool)
	if name, want := o.At("metadata.name"), cluster.Text()+"-"+pool.Text(); cluster.Set() && pool.Set() && name.Text() != want {
		name.Fail("must be %s, after its ClusterDeployment and its spec.name", want)
	}
	if pool.Text() == "master" || pool.Text() == "w" {
		pool.Fail("cannot be %s", pool.Text())
	}
	field.NotNegative(spec.At("replicas"))
	autoscaling(spec)
	field.Each(label)(spec.At("labels"))
	machines(spec.At("platform"))
}

func autoscaling(spec *field.Field) {
	bounds := spec.At("autoscaling")
	if !bounds.Set() {
		return
	}
	if replicas := spec.At("replicas"); replicas.Value != nil {
		replicas.Fail("cannot be set together with autoscaling").Hint = "remove replicas; in a patch, set it to null"
	}
	least := bounds.At("minReplicas")
	if most := bounds.At("maxReplicas").Int(); least.Int() > most {
		least.Fail("is %d, which is above maxReplicas, %d", least.Int(), most)
	}
	field.If(spec.At("platform.ibmcloud").Set() || spec.At("platform.nutanix").Set(), field.Positive)(least)
}

func label(f *field.Field) {
	for _, reason := range append(validation.IsQualifiedName(f.Key), validation.IsValidLabelValue(f.Text())...) {
		f.Fail("is not a valid label: %s", reason)
	}
}

func machines(platform *field.Field) {
	field.ExactlyOne("aws", "azure", "gcp", "openstack", "vsphere", "ibmcloud", "nutanix")(platform)
	zones := field.Each(field.Required)
	field.Fields(field.Table{
		"aws": field.Fields(field.Table{
			"type": field.Required, "zones": zones, "rootVolume.type": field.Required, "rootVolume.size": field.NotNegative,
			"rootVolume.iops": field.NotNegative,
		}),
		"azure":     field.Fields(field.Table{"type": field.Required, "zones": zones, "osDisk.diskSizeGB": field.Positive}),
		"gcp":       field.Fields(field.Table{"type": field.Required, "zones": zones}),
		"openstack": field.Has("flavor"),
		"vsphere": field.Fields(field.Table{"cpus": field.Positive, "coresPerSocket": field.Positive, "memoryMB": field.Positive,
			"osDisk.diskSizeGB": field.Positive}),
		"nutanix": field.Fields(field.Table{"cpus": field.Positive, "coresPerSocket": field.Positive, "memoryMiB": field.Positive,
			"dataDisks": field.Each(field.Has("diskSize"))}),
	})(platform)
}
