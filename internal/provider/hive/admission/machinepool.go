package admission

import (
	"k8s.io/apimachinery/pkg/util/validation"

	. "slipway.dev/slipway/internal/provider/hive/field" //nolint:revive,staticcheck // the tables read as a language
)

// MachinePool checks a MachinePool.
func MachinePool(o *Field) {
	spec := o.At("spec")
	cluster, pool := spec.At("clusterDeploymentRef.name"), spec.At("name")
	Required(cluster)
	Required(pool)
	if name, want := o.At("metadata.name"), cluster.Text()+"-"+pool.Text(); cluster.Set() && pool.Set() && name.Text() != want {
		name.Fail("must be %s, after its ClusterDeployment and its spec.name", want)
	}
	if pool.Text() == "master" || pool.Text() == "w" {
		pool.Fail("cannot be %s", pool.Text())
	}
	NotNegative(spec.At("replicas"))
	autoscaling(spec)
	Each(label)(spec.At("labels"))
	machines(spec.At("platform"))
}

func autoscaling(spec *Field) {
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
	If(spec.At("platform.ibmcloud").Set() || spec.At("platform.nutanix").Set(), Positive)(least)
}

func label(f *Field) {
	for _, reason := range append(validation.IsQualifiedName(f.Key), validation.IsValidLabelValue(f.Text())...) {
		f.Fail("is not a valid label: %s", reason)
	}
}

func machines(platform *Field) {
	ExactlyOne("aws", "azure", "gcp", "openstack", "vsphere", "ibmcloud", "nutanix")(platform)
	zones := Each(Required)
	Fields(Table{
		"aws": Fields(Table{
			"type": Required, "zones": zones, "rootVolume.type": Required, "rootVolume.size": NotNegative, "rootVolume.iops": NotNegative,
		}),
		"azure":     Fields(Table{"type": Required, "zones": zones, "osDisk.diskSizeGB": Positive}),
		"gcp":       Fields(Table{"type": Required, "zones": zones}),
		"openstack": Has("flavor"),
		"vsphere":   Fields(Table{"cpus": Positive, "coresPerSocket": Positive, "memoryMB": Positive, "osDisk.diskSizeGB": Positive}),
		"nutanix":   Fields(Table{"cpus": Positive, "coresPerSocket": Positive, "memoryMiB": Positive, "dataDisks": Each(Has("diskSize"))}),
	})(platform)
}
