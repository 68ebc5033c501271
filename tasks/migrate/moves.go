package migrate

import "slices"

// rulesFor returns the moves of a kind's fields, from the top of the object. Upstream's converters check each result.
// In a path, * stands for each item of a list.
func rulesFor(kind string) []rule {
	machineSet := []rule{
		in("template.spec", machineSpec()...), move("minReadySeconds", "template.spec.minReadySeconds"),
		move("machineNamingStrategy", "machineNaming"),
	}
	return []rule{in("spec", map[string][]rule{
		"Cluster":            cluster(),
		"ClusterClass":       clusterClass(),
		"Machine":            machineSpec(),
		"MachineSet":         append(machineSet, move("deletePolicy", "deletion.order")),
		"MachinePool":        machineSet[:2],
		"MachineHealthCheck": healthCheck(),
		"MachineDeployment": slices.Concat(machineSet, strategy("remediation"), []rule{
			move("rolloutAfter", "rollout.after"), drop("progressDeadlineSeconds", "nothing reads it"),
			drop("revisionHistoryLimit", "old MachineSets are no longer kept"),
		}),
		"KubeadmConfig":               kubeadm(),
		"KubeadmConfigTemplate":       {in("template.spec", kubeadm()...)},
		"KubeadmControlPlane":         controlPlane(),
		"KubeadmControlPlaneTemplate": {in("template.spec", controlPlane()...)},
	}[kind]...)}
}

func deletion(under string) []rule {
	return []rule{
		seconds("nodeDrainTimeout", under+"deletion.nodeDrainTimeoutSeconds"),
		seconds("nodeVolumeDetachTimeout", under+"deletion.nodeVolumeDetachTimeoutSeconds"),
		seconds("nodeDeletionTimeout", under+"deletion.nodeDeletionTimeoutSeconds"),
	}
}

// templateRef keeps its apiVersion, which a contractRef does not.
func templateRef(path string) rule {
	const why = "a reference is to its own namespace, and by name alone"
	return in(path, rule{from: "namespace", do: dropNamespace}, drop("uid", why), drop("resourceVersion", why), drop("fieldPath", why))
}

func contractRef(path string) rule {
	return in(path, templateRef(""), rule{from: "apiVersion", to: "apiGroup", do: toGroup})
}

func machineSpec() []rule {
	return append(deletion(""), contractRef("infrastructureRef"), contractRef("bootstrap.configRef"))
}

func healthCheck() []rule {
	return []rule{
		move("enable", "enabled"),
		seconds("nodeStartupTimeout", "checks.nodeStartupTimeoutSeconds"),
		move("unhealthyConditions", "checks.unhealthyNodeConditions"),
		in("checks.unhealthyNodeConditions.*", seconds("timeout", "timeoutSeconds")),
		move("unhealthyMachineConditions", "checks.unhealthyMachineConditions"),
		in("checks.unhealthyMachineConditions.*", seconds("timeout", "timeoutSeconds")),
		move("maxUnhealthy", "remediation.triggerIf.unhealthyLessThanOrEqualTo"),
		move("unhealthyRange", "remediation.triggerIf.unhealthyInRange"),
		move("remediationTemplate", "remediation.templateRef"), templateRef("remediation.templateRef"),
	}
}

func strategy(remediation string) []rule {
	return []rule{
		move("strategy.rollingUpdate.deletePolicy", "deletion.order"),
		move("strategy.remediation.maxInFlight", remediation+".maxInFlight"), move("strategy", "rollout.strategy"),
	}
}

// group is what the control plane and the workers have in common, in a topology and in a class.
func group(more ...rule) []rule {
	return slices.Concat([]rule{move("machineHealthCheck", "healthCheck"), in("healthCheck", healthCheck()...)}, deletion(""), more)
}

func cluster() []rule {
	variables := in("*", drop("definitionFrom", "a variable has one definition"))
	overrides := in("variables.overrides", variables)
	return []rule{contractRef("infrastructureRef"), contractRef("controlPlaneRef"), in("topology",
		move("class", "classRef.name"), move("classNamespace", "classRef.namespace"),
		drop("rolloutAfter", "it never had an effect"), in("variables", variables),
		in("controlPlane", group(overrides)...),
		in("workers.machineDeployments.*", group(append(strategy("healthCheck.remediation"), overrides)...)...),
		in("workers.machinePools.*", group(overrides)...),
	)}
}

func clusterClass() []rule {
	template := func(path string) rule { return in(path, move("ref", "templateRef"), templateRef("templateRef")) }
	naming := move("namingStrategy", "naming")
	worker := group(slices.Concat([]rule{
		move("template.metadata", "metadata"), move("template.bootstrap", "bootstrap"), move("template.infrastructure", "infrastructure"),
		template("bootstrap"), template("infrastructure"), naming,
	}, strategy("healthCheck.remediation"))...)
	return []rule{
		template("infrastructure"), move("infrastructureNamingStrategy", "infrastructure.naming"),
		in("controlPlane", group(template(""), template("machineInfrastructure"), naming)...),
		in("workers.machineDeployments.*", worker...), in("workers.machinePools.*", worker...),
		in("variables.*", move("metadata", "deprecatedV1Beta1Metadata")),
		in("patches.*.external", move("generateExtension", "generatePatchesExtension"),
			move("validateExtension", "validateTopologyExtension")),
	}
}

func controlPlane() []rule {
	return []rule{
		in("machineTemplate", append([]rule{move("infrastructureRef", "spec.infrastructureRef"), contractRef("spec.infrastructureRef"),
			move("readinessGates", "spec.readinessGates"), move("taints", "spec.taints")}, deletion("spec.")...)...),
		move("rolloutStrategy", "rollout.strategy"), move("rolloutAfter", "rollout.after"), move("rolloutBefore", "rollout.before"),
		move("remediationStrategy", "remediation"),
		in("remediation", seconds("retryPeriod", "retryPeriodSeconds"), seconds("minHealthyPeriod", "minHealthyPeriodSeconds")),
		move("machineNamingStrategy", "machineNaming"), in("kubeadmConfigSpec", kubeadm()...),
	}
}

func kubeadm() []rule {
	const health = "Configuration.timeouts.controlPlaneComponentHealthCheckSeconds"
	const fromCluster = "it comes from the Cluster now: check that the two agree"
	untyped := in("", drop("apiVersion", "Cluster API chooses kubeadm's version"), drop("kind", "it follows from the field"))
	node := args("nodeRegistration.kubeletExtraArgs")
	return []rule{
		drop("useExperimentalRetryJoin", "kubeadm retries by itself"),
		in("clusterConfiguration", untyped, drop("clusterName", fromCluster),
			drop("kubernetesVersion", fromCluster), drop("networking", fromCluster),
			args("apiServer.extraArgs"), args("controllerManager.extraArgs"), args("scheduler.extraArgs"), args("etcd.local.extraArgs")),
		in("initConfiguration", untyped, node, in("bootstrapTokens.*", seconds("ttl", "ttlSeconds"))),
		in("joinConfiguration", untyped, node, seconds("discovery.timeout", "timeouts.tlsBootstrapSeconds")),
		{from: "clusterConfiguration.apiServer.timeoutForControlPlane", to: "init" + health, also: "join" + health, do: toSeconds},
	}
}
